import { readDocument } from '../src';

const yaml = (text: string) => readDocument('a.yaml', text);

test('YAML and JSON give the same value, with any line ends', () => {
  const value = { a: [1.5, 'no', '2026-01-01T00:00:00Z'], '007': { x: 1, y: 2 }, base: { x: 1 } };
  const text =
    '---\n# note\na: [1.50, no, 2026-01-01T00:00:00Z]\nbase: &b { x: 1 }\n007:\n  <<: *b\n  y: 2\n---\n';
  for (const end of ['\n', '\r\n', '\r']) expect(yaml(text.replaceAll('\n', end)).value).toEqual(value);
  expect(readDocument('A.JSON', JSON.stringify(value, null, '\t')).value).toEqual(value);
});

test('a place has a line', () => {
  const document = yaml('grants:\n  - to: a\n  - to: b\n    when: x\n');
  expect(
    [['grants', 1, 'when'], ['grants', 1, 'absent'], ['absent']].map((path) => document.lineOf(path)),
  ).toEqual([4, 3, undefined]);
});

test.each([
  ['a: 1\na: 2', 'line 2: Map keys must be unique'],
  ['a:\n\tb: 1', 'line 2'],
  ['a: 1\naccount: 00123', 'line 2: 00123 could be a number or text'],
  ['a: .inf', 'could be a number or text'],
  ['a: 9007199254740993', 'would be rounded'],
  ['when: !args.force', 'line 1: YAML takes a leading ! for a tag'],
  ['a: 1\nwhen: ! has(args.ticket)', 'line 2: YAML takes a leading ! for a tag'],
  ['when: !has(args.ticket)', 'a leading !'],
  ['when: ! (args.a in [1, 2])', 'a leading !'],
  ['when: !(args.a) && args.b', 'a leading !'],
  ['when: ! "x" in args.a', 'a leading !'],
  ['```yaml\na: 1\n```', 'line 1: this is the fence'],
  ['a:\u00a01\nb: 2', 'line 1: it has a no-break space'],
  ['when: ! "args.ok"', 'a leading !'],
  ['when:\n  ! args.ok', 'a leading !'],
  ['a: [{ expr: ! args.ok }]', 'a leading !'],
  ['when: ! |\n  args.ok', 'a leading !'],
  ['when: !!str args.ok', 'a leading !'],
  ['match: ! [a]', 'a leading !'],
  ['when: && args.ok', 'takes && for an anchor'],
  ['to: &co payer', 'takes &co for an anchor'],
  ['resource: tool:post #general', '"#general" for a comment'],
  ['const: #general', '"#general" for a comment'],
  ['when: args.c == "a # b" || args.d', 'for a comment'],
  ['when: "args.c.matches(\'\\bsudo\\b\')"', 'in double quotes, \\b becomes'],
  ['pattern: "^\\P{L}+$"', 'in double quotes, \\P becomes'],
  ['when: >\n  args.a > 1 // large\n  || args.b', 'would swallow'],
  ['when: args.a > 1 // large\n  || args.b', 'would swallow'],
  ['a: { pattern: ^x,y$ }', 'y$ has no value'],
  ['1: a\n"1": b', 'line 2: Map keys must be unique'],
  ['%YAML 1.1\n---\na: no', 'YAML 1.1'],
  ['match: *', 'line 1'],
  ['a: 1\n---\nb: 2', 'second document'],
  ['a: &x [*x]', 'refers to itself'],
  ['a: 1\niban: {{ iban }}', 'line 2: a key is a list or a map'],
  ['# nothing', 'empty'],
])('%j is refused', (text, cause) => {
  expect(() => yaml(text)).toThrow(cause);
});

test.each([
  ["when: '! has(args.ticket)'", { when: '! has(args.ticket)' }],
  ['when: args.a != "#1" && !args.b # why', { when: 'args.a != "#1" && !args.b' }],
  ['a: x  #apart\nb: 1 #c\nc: # nothing\nd: a#b', { a: 'x', b: 1, c: null, d: 'a#b' }],
  ['when: |\n  args.a // large\n  || args.b', { when: 'args.a // large\n|| args.b\n' }],
  [
    'when: >-\n  args.u == "https://a"\n  || args.b // last',
    { when: 'args.u == "https://a" || args.b // last' },
  ],
  ['when: "r\'\\\\bsudo\' + \\"\\u0008\\""', { when: 'r\'\\bsudo\' + "\b"' }],
  ['a: &big args.n > 9\nb: *big', { a: 'args.n > 9', b: 'args.n > 9' }],
  ['True: 1\n1.10: 2\n~: 3', { True: 1, '1.10': 2, '~': 3 }],
])('%j reads as it was typed', (text, value) => {
  expect(yaml(text).value).toEqual(value);
});

test('in JSON, a backspace is refused in an expression and kept in data', () => {
  expect(() => readDocument('a.json', '{\n"when": "c.matches(\'\\bx\')"}')).toThrow(
    'line 2: in double quotes',
  );
  expect(readDocument('a.json', '{"note": "\\b", "when": "\\\\b"}').value).toEqual({
    note: '\b',
    when: '\\b',
  });
});

test.each([
  ['a: 1\nb: *gone', 'line 2: the alias *gone has no &gone before it'],
  ['a: &a [*a]', 'refers to itself'],
  [`a: &a ${'x'.repeat(5000)}\nb: [${'*a,'.repeat(2000)}]`, 'used too often'],
  [
    [
      'k0: &k0 [x]',
      ...Array.from({ length: 9 }, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n},`.repeat(9)}]`),
    ].join('\n'),
    'used too often',
  ],
])('a bad alias is refused (%#)', (text, cause) => {
  expect(() => readDocument('a.yaml', text)).toThrow(cause);
});
