import { reveal, summarize, type Action } from '@docket/json';

const tags = (text: string) =>
  [...text].map((char) => String.fromCodePoint(0xe0000 + char.charCodeAt(0))).join('');

describe('unseen characters', () => {
  test('every format character, ignorable character and odd space is marked in an address', () => {
    const kind = /[\p{Cf}\p{Default_Ignorable_Code_Point}\p{Z}\p{Cc}\u2800]/u;
    const unmarked: string[] = [];
    for (let point = 0; point < 0xe1000; point++) {
      const char = String.fromCodePoint(point);
      if (kind.test(char) && reveal(`pay${char}1${char}@example.com`).includes(char))
        unmarked.push(point.toString(16));
    }
    // Plain spacing, and the signs that stand before a number in Arabic, Syriac and Kaithi.
    expect(unmarked.join(' ')).toBe('9 a 20 600 601 602 603 604 605 6dd 70f 890 891 8e2 110bd 110cd');
    expect(reveal('a\u00adb\u200dc\u{e0100}\ud800')).toBe('a⟨U+00AD⟩b⟨U+200D⟩c⟨U+E0100⟩⟨U+D800⟩');
  });

  test.each([
    ['Persian', 'می\u200cخواهم نامه\u200cها ه\u200d.ش'],
    ['Hindi', 'क्\u200dष क्\u200cष'],
    ['Bengali, Sinhala and Malayalam', 'র\u200d্যাব ශ්\u200dරී അവന്\u200d'],
    ['Mongolian', 'ᠭ\u180bᠠ ᠬᠠᠷ\u180eᠠ ᠮᠣᠩᠭᠣᠯ\u202fᠤᠨ'],
    ['Japanese', '葛\u{e0100}城 侮\ufe00 山田\u3000太郎'],
    ['emoji', '👩🏽\u200d💻 👨\u200d👩\u200d👧 ❤\ufe0f\u200d🔥 🏳\ufe0f\u200d🌈 1\ufe0f\u20e3'],
    ['the flag of Scotland', `🏴${tags('gbsct\x7f')}`],
    ['lines', 'a\r\n\tb\n'],
  ])('%s is left as it is', (_, text) => expect(reveal(text)).toBe(text));

  test.each([
    ['می\u200c\u200cخواهم', 2],
    ['می\u200dخواهم', 1],
    ['کار\u200cها', 1],
    ['می\u200cx', 1],
    ['क\u200dष', 1],
    ['क्\u200d\u200dष', 1],
    ['葛\u{e0100}\u{e0101}\u{e0102}', 2],
    ['😀\u{e0100}', 1],
    ['😀\u200da', 1],
    ['4\ufe0f0', 1],
    [`🏴${tags('pay\x7f')}`, 4],
    [`🏴${tags('gbsct\x7fa')}`, 1],
    ['a\rb', 1],
  ])('%j is out of place', (text, marks) => expect(reveal(text).split('⟨U+')).toHaveLength(marks + 1));

  test('a cut adds no mark', () => {
    expect([1, 2, 3].map((length) => reveal('👩\u200d💻', length))).toEqual(['', '👩', '👩\u200d']);
  });
});

describe('a summary', () => {
  const pay = (args: object): Action => ({ tool: 'pay_invoice', args: { invoice: 'INV-1', ...args } });
  const patch = (...operations: unknown[]): Action => ({ tree: 'books', patch: operations });

  test.each<[Action, string]>([
    [pay({ vendor: 'cloud', amount: 4800, iban: 'XX99 9999' }), 'Pay 4,800 to cloud'],
    [{ tool: 'refund', args: { amount: -1234.56789, currency: 'EUR' } }, 'Refund -1,234.56789 EUR'],
    [{ tool: 'refund_all', args: { amount: 1e-7 } }, 'Refund all: 1e-7'],
    [
      { tool: 'send_email', args: { to: 'a@b.example', subject: 'Hi' } },
      'Send email to a@b.example: subject Hi',
    ],
    [{ tool: 'Bash', args: { why: 'x', command: 'ls -l\nrm x' } }, 'Run "ls -l\\nrm x": why x'],
    [
      { tool: 'Bash', args: { command: 'git commit -m "a"', description: 'Look' } },
      'Run `git commit -m "a"`',
    ],
    [{ tool: 'Edit', args: { file_path: '/p/a.ts', old_string: '1', new_string: '2' } }, 'Edit /p/a.ts'],
    [{ tool: 'view', args: { path: `/${'x'.repeat(99)}/a.ts` } }, `Read "…${'x'.repeat(75)}/a.ts"`],
    [
      { tool: 'apply_patch', args: { command: '*** Update File: a\n*** Move to: b\n*** Delete File: c d' } },
      'Update a, move to b, delete "c d"',
    ],
    [{ tool: 'ping' }, 'Ping'],
    [patch({ op: 'replace', path: '/a/amount', value: 40000 }), 'Set /a/amount in books to 40,000'],
    [patch({ op: 'add', path: '/a/-', value: { x: 'y', total: 5 } }), 'Add to /a in books: total 5, x y'],
    [patch({ op: 'test', path: '/b', value: 1 }, { op: 'remove', path: '' }), 'Remove everything from books'],
    [patch({ op: 'move', from: '/a', path: '/b' }), 'Move /a to /b in books'],
    [
      patch({ op: 'remove', path: '/a' }, { op: 'add', path: '/b', value: 7 }),
      'Make 2 changes to books: /b 7, /a',
    ],
    [patch(null, 7, { op: {} }), 'Change books'],
    [{ tree: 'books' }, 'Change books'],
    [{}, 'A proposal'],
  ])('of %j is: %s', (action, summary) => expect(summarize(action)).toBe(summary));

  test.each<[Action, string]>([
    [pay({ amount: 40, Amount: 40000 }), 'Pay 40, Amount 40,000'],
    [pay({ amount: 40, betrag: '40000' }), 'Pay 40, betrag 40000'],
    [pay({ amount: 40, lines: [{ amount: 40000 }] }), 'Pay 40, lines/0/amount 40,000'],
    [pay({ amount: 40, 'amo\u00adunt': 9 }), 'Pay 40, "amo⟨U+00AD⟩unt" 9'],
    [pay({ amount_cents: 4000 }), 'Pay invoice: amount_cents 4,000, invoice INV-1'],
    [
      pay({ amount: 40, a: 1, b: 2, c: 3, fee: 0.5, d: '40,000' }),
      'Pay 40, d "40,000", fee 0.5, c 3, 2 more numbers',
    ],
    [pay({ amount: 40, rest: Array(1e6).fill('') }), 'Pay invoice: over 200 values'],
    [pay({ amount: `40${' '.repeat(60)}000` }), 'Pay invoice: amount (too long to show), invoice INV-1'],
    [pay({ amount: 40, vendor: 'cloud', to: 'thief' }), 'Pay 40, vendor cloud, to thief'],
    [pay({ amount: 40, vendor: 'cloud", approved' }), 'Pay 40 to "cloud\\", approved"'],
    [{ tool: 'note', args: { a: `${'x'.repeat(44)} 40,000` } }, `Note: a "${'x'.repeat(44)}…"`],
    [{ tool: 'bash', args: { command: 'ls` and `x' } }, 'Run "ls` and `x"'],
    [
      { tool: 'bash', args: { command: `ls${' '.repeat(158)}; rm a` } },
      `Run \`ls${' '.repeat(158)}\` and 6 more characters`,
    ],
    [{ tool: 'Read', args: { file_path: 'a', path: '.env' } }, 'Call Read: file_path a, path .env'],
    [{ tool: 'Pay 40 to\u202e', args: {} }, 'Call "Pay 40 to⟨U+202E⟩"'],
  ])('cannot be made to mislead (%#)', (action, summary) => expect(summarize(action)).toBe(summary));
});
