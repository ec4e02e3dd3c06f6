import fc from 'fast-check';
import { Spellings } from '../src';

function spellings(...texts: string[]) {
  let drawn = 0;
  return new Spellings(texts, (count) =>
    Uint8Array.from([...(drawn++).toString(16).padStart(count, '0')], (digit) => parseInt(digit, 16)),
  );
}
const masked = (text: string) => text.replace(/erased-[a-z]{12}/g, '#');
const erased = (text: string, within: string) => masked(spellings(text).replace(within));
const each = (rows: Record<string, string[]>) =>
  Object.entries(rows).flatMap(([text, forms]) => forms.map((form) => [text, form]));

describe('a text is found', () => {
  test.each(
    each({
      "Tam O'Vell": [
        'Tam+O%27Vell',
        'Tam%2520O%2527Vell',
        'Tam O\\u0027Vell',
        'Tam O\\x27Vell',
        'Tam O&#39;Vell',
        'Tam&nbsp;O&amp;#x27;Vell',
        'Tam O&rsquo;Vell',
        "Tam O''Vell",
        "Tam O'\\''Vell",
        `Tam O'"'"'Vell`,
        "Tam\\ O\\'Vell",
        'Tam O’Vell',
        'TAM  O´VELL',
        'Tam_O=27Vell',
        "Tam O'Ve=\r\nll",
        'tam-ovell',
        'tam-o-vell',
        'Tam O&#39Vell',
        "Tam\n> > O'Vell",
        "Tam\r\n  # O'Vell",
        "Tam \x1b[1mO'Vell",
        "Tam<br>O'Vell",
        "T\u00adam\u200e \u202aO'Vell",
        'Ｔａｍ\u3000Ｏ＇Ｖｅｌｌ',
      ],
      '(555) 010-0199': [
        '(555) 010-0199',
        '%28555%29%20010-0199',
        '(555)+010-0199',
        '555.010.0199',
        '555 010\u20110199',
        '5550100199',
        '15550100199',
        '+1 (555) 010-0199',
        '%2B1-555-010-0199',
        '٥٥٥٠١٠٠١٩٩',
      ],
      '+44 20 7946 0958': [
        '020 7946 0958',
        '+44 (0)20 7946 0958',
        '00442079460958',
        '442079460958',
        '2079460958',
      ],
      '020 7946 0958': ['+442079460958', '(020) 7946-0958'],
      '4/17 Fenn Row': [
        '4\\/17 Fenn Row',
        '4%2F17+Fenn+Row',
        '4~117 Fenn Row',
        '4/17\u00a0Fenn\r\n  Row',
        '4&#x2F;17 Fenn\\nRow',
      ],
      '4 Fenn Row, Leeds': ['4 Fenn Row\nLeeds', '4 Fenn Row,Leeds'],
      'José Müller': [
        'Jose Muller',
        'Jose\u0301 Mu\u0308ller',
        'Jos%25C3%25A9%2520M%25C3%25BCller',
        'Jos%E9+M%FCller',
        'Jos\\xe9 M\\xfcller',
        'Jos\\xc3\\xa9 M\\xc3\\xbcller',
        'Jos\\303\\251 M\\303\\274ller',
        'Jos&eacute; M&uuml;ller',
        'Jos=C3=A9_M=C3=BCller',
        'JosÃ© MÃ¼ller',
        'JoseMuller',
      ],
      'Οδυσσέας Παππάς': ['ΟΔΥΣΣΕΑΣ ΠΑΠΠΑΣ', 'οδυσσεασ παππασ'],
      王小明: ['王 小明', '\\u738b\\u5c0f\\u660e', '%E7%8E%8B%E5%B0%8F%E6%98%8E'],
      '山田 太郎': ['山田太郎'],
      𠮷田: ['\\ud842\\udfb7\\u7530', '\\U00020bb7田'],
      ガンジー: ['ｶﾞﾝｼﾞｰ'],
      Weiß: ['WEISS', 'WEIẞ'],
      Işık: ['IŞIK', 'isik'],
      ipek: ['İPEK'],
      'Søren Łuk': ['Soren Luk'],
      'Anne-Marie': ['Anne–Marie', 'Anne Marie', 'Anne-\nMarie'],
      'ann@x.com': ['ANN%40X.COM', 'ann&#64;x.com', 'ann+shop@x.com'],
      'Tam+O%27Vell': ["Tam O'Vell"],
      'ann%40x.com': ['ann@x.com'],
      'CORP\\nancy': ['CORP\\\\nancy', 'corp%5Cnancy'],
      GB82WEST12345698765432: ['GB82 WEST 1234 5698 7654 32'],
      '(a|b)*[c': ['(a|b)*[c'],
      'abc\uD800': ['abc\uD800'],
    }),
  )('%j as %j', (text, form) => expect(erased(text, `to ${form}; ok`)).toBe('to #; ok'));

  test.each([
    ['Mark', "Mark's stock market, remark", "#'s stock market, remark"],
    ['Mark', 'a\\nMark a%20Mark a+Mark a&nbsp;Mark a=20Mark', 'a\\n# a%20# a+# a&nbsp;# a=20#'],
    [
      'Mark',
      'mark_smith 给Mark发 Mark™ \\u001b[31mMark\\u001b[0m',
      '#_smith 给#发 #™ \\u001b[31m#\\u001b[0m',
    ],
    ['Mark', 'C:\\Users\\Mark\\x64 C:\\Mark\\123', 'C:\\Users\\#\\x64 C:\\#\\123'],
    ['Renée', 'C:\\Users\\ren%C3%A9e', 'C:\\Users\\#'],
    ["Becky O'Vell", "LIKE '%Becky O''Vell%'", "LIKE '%#%'"],
    ['555 010 0199', 'phone=555%20010%200199&x=1', 'phone=#&x=1'],
    ['ann@x.com', "q=mail+ann%40x.com 'ann@x.com'. ann@x.com.pdf", "q=mail+# '#'. #.pdf"],
    ['王伟', '请给王伟打电话', '请给#打电话'],
    ['이수', '이수님, 이수', '#님, #'],
    ['김민수', '김민수님께', '#님께'],
    ['דוד לוי', 'שלח לדוד לוי', 'שלח ל#'],
    ['"Ann"', 'Ann, Anna and Joann', '#, Anna and Joann'],
  ])('%j in %j', (text, within, left) => expect(erased(text, within)).toBe(left));

  test.each([
    '"Quilla Zarn"',
    '“Quilla Zarn”,',
    "  'Quilla  Zarn';",
    '\u202aQuilla\u00a0Zarn\u202c\u200e',
    '\ufeff• Quilla\tZarn.',
    '- «Quilla Zarn»',
    '"Quilla Zarn" <quilla@x.com>',
  ])('when it was pasted as %j', (text) => expect(erased(text, '{"to":"Quilla Zarn"}')).toBe('{"to":"#"}'));

  test('whole where one text lies within or across another', () => {
    const found = spellings('Anna', 'Anna Karlsson', 'Karlsson Road');
    expect(masked(found.replace('Anna Karlsson, Anna, Anna Karlsson Road'))).toBe('#, #, #');
  });

  test('and never in a token, or in the word that stands for a secret', () => {
    expect(spellings('erased').replace('erased')).not.toMatch(/erased/);
    const standIns = 'erased-bcdfghjkmnpq secret-password-0123456789abcdef';
    expect(spellings('erased', 'secret', 'password').replace(standIns)).toBe(standIns);
  });

  test('in hex, but not in a hash', () => {
    const hex = (text: string) => Buffer.from(text).toString('hex');
    const left = spellings('José').replace(`0x${hex('to José, Josét')}`);
    expect(masked(Buffer.from(left.slice(2), 'hex').toString())).toBe('to #, Josét');
    expect(erased('José', `9f01${hex(' José ')}`)).not.toContain('657261736564');
  });

  test('in base64, whose other bytes stay as they were', () => {
    for (const lead of ['', 'a ', 'ab ', 'é ']) {
      const found = spellings('José Müller');
      const blob = Buffer.from(`${lead}José Müller,Ann Lee,jose muller`).toString('base64');
      const decoded = Buffer.from(
        found.replace(`data:text/csv;base64,${blob}`).slice(21),
        'base64',
      ).toString();
      expect(masked(decoded).replace(/# +/g, '#')).toBe(`${lead}#,Ann Lee,#`);
    }
    const lines = Buffer.from(`${'x'.repeat(50)} José Müller ${'y'.repeat(49)}`)
      .toString('base64')
      .replace(/.{76}/g, '$&\r\n');
    expect(
      masked(Buffer.from(spellings('José Müller').replace(`${lines}Sent`), 'base64').toString()),
    ).toMatch(/^x{50} # +y{49}/);
    const binary = Buffer.from('\x00\x01 José Müller ').toString('base64');
    expect(erased('José Müller', binary)).toBe(binary);
  });
});

test.each(
  each({
    Mark: [
      'stock market',
      'Denmark',
      'Mark%C3%A9t',
      'Mark\\u00e9t',
      'Mark&eacute;t',
      'Mark\u00adet',
      'mark1985',
      'bookMark',
    ],
    'Mark Price': ['Ask Mark. Price is 5', 'Mark, Price', 'markPrice', 'Mark Prices'],
    '"Don"': ["don't"],
    'ann@x.com': [
      'joann@x.com',
      'jo.ann@x.com',
      'j_ann@x.com',
      'jo+ann@x.com',
      'jo%2Bann%40x.com',
      "o'ann@x.com",
      'ann@x.com.au',
      'ann@x.com%2Eau',
      'ann@x.community',
    ],
    'ann.lee@x.com': ['ann-lee@x.com', 'annlee@x.com'],
    '(555) 010-0199': [
      '95550100199',
      '55501001990',
      '55501001.99',
      '4111-555-010-0199',
      '0.5550100199',
      '(555) 010-0198',
    ],
    '+1 555 010 0199': ['+44 555 010 0199'],
    '192.168.1.10': ['192.168.11.0', '192.168.1.100'],
    '1.11.1985': ['11.1.1985'],
    '12345678': ['012345678', '123456.78'],
    '4/17 Fenn Row': ['14/17 Fenn Row', '4/17 Fenn Rowan'],
    이수: ['이순신', '이수정', '사이수', '이 수'],
    マリ: ['マリア'],
    राम: ['रामू', 'रमा'],
  }),
)('erasing %j spares %j', (text, other) => expect(erased(text, `to ${other} now`)).toBe(`to ${other} now`));

test.each([
  ['Ann', 'put it in quotes'],
  ['"Al"', 'needs 4 characters'],
  ['\u200eab\u200e\u200e', 'needs 4 characters'],
  ['王', 'needs 2 characters'],
  ['(*)-/', 'a letter or a digit'],
])('the text %j is refused', (text, cause) => expect(() => spellings(text)).toThrow(cause));

test('any text is refused or is found in itself, also at a cut', () => {
  const units = [
    ...'ab1 05.,-+@\'"`()[]\\/%&;=~$^*?|<>_',
    'é',
    '王',
    '민',
    '\u0301',
    '\u200b',
    '\ud800',
    'ﷺ',
    'ß',
  ];
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...units), minLength: 4, maxLength: 14 }), (text) => {
      let found;
      try {
        found = spellings(text);
      } catch (error) {
        return expect(error).toMatchObject({ code: 'BAD_INPUT' });
      }
      for (const isCut of [false, true]) expect(found.search(` ${text}`, isCut).finds).not.toEqual([]);
    }),
    { seed: 5, numRuns: 1000 },
  );
  for (const longest of ['민'.repeat(1024), '1'.repeat(1024), 'a '.repeat(512)])
    expect(spellings(longest).search(longest.slice(0, 600), true).finds).toHaveLength(1);
});

describe('under any composition of encodings', () => {
  const escaping = (pattern: RegExp, escape: (each: string) => string) => (text: string) =>
    text.replace(pattern, escape);
  const hexOf = (character: string) => Buffer.from(character).toString('hex').toUpperCase();
  const percent = escaping(/[^\w.-]/gu, (each) => hexOf(each).replace(/../g, '%$&'));
  const ENCODINGS: Record<string, (text: string) => string> = {
    url: encodeURIComponent,
    strictUrl: percent,
    form: (text) => percent(text).replaceAll('%20', '+'),
    json: (text) => JSON.stringify(text),
    asciiJson: (text) =>
      JSON.stringify(text)
        .replaceAll('/', '\\/')
        .replace(/[^ -~]|['&+]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    pythonBytes: escaping(/[^ -~]|['\\]/gu, (each) =>
      /['\\]/.test(each) ? `\\${each}` : hexOf(each).replace(/../g, '\\x$&'),
    ),
    html: escaping(/[^ -~]|[&<>'"/]/gu, (each) => (each === '&' ? '&amp;' : `&#${each.codePointAt(0)};`)),
    sql: (text) => `'${text.replaceAll("'", "''")}'`,
    shell: (text) => `'${text.replaceAll("'", "'\\''")}'`,
    pointer: (text) => text.replaceAll('~', '~0').replaceAll('/', '~1'),
    quotedPrintable: escaping(/[^ -<>-~]/gu, (each) => hexOf(each).replace(/../g, '=$&')),
  };
  const STYLES = [
    (text: string) => text,
    (text: string) => text.toUpperCase(),
    (text: string) => text.normalize('NFD'),
    (text: string) => text.replaceAll(' ', '\u00a0').replaceAll("'", '’'),
    (text: string) => text.replaceAll(' ', '\r\n\t'),
  ];
  /** Each person, and someone whose text holds or nearly is theirs. */
  const PEOPLE = [
    ["Tam O'Vell", "Tam O'Vella"],
    ['José Müller', 'José Müllerová'],
    ['Οδυσσέας Παππάς', 'Οδυσσέας Παππάδης'],
    ['王小明', '王小红'],
    ['(555) 010-0199', '(555) 010-01990'],
    ['4/17 Fenn Row', '24/17 Fenn Row'],
    ['ann@x.com', 'jo.ann@x.com'],
    ['Mark', 'Markéta'],
    ['Lise', 'Élise'],
  ] as const;
  const writings = fc.record({
    pair: fc.constantFrom(...PEOPLE),
    style: fc.constantFrom(...STYLES),
    before: fc.constantFrom('', 'to ', 'é: ', 'a\n', '"', 'q=', 'x/'),
    after: fc.constantFrom('', ' é', '\nb', '", 5', '&y=1'),
    layers: fc.array(fc.constantFrom(...Object.keys(ENCODINGS)), { maxLength: 3 }),
  });
  const encode = (text: string, layers: string[]) =>
    layers.reduce((inner, name) => ENCODINGS[name]!(inner), text);

  test('the person goes, and what surrounds them stays to the letter', () => {
    fc.assert(
      fc.property(writings, ({ pair: [text], style, before, after, layers }) => {
        const written = (middle: string) => encode(before + middle + after, layers);
        expect(erased(text, written(style(text)))).toBe(written('TOKEN').replace('TOKEN', '#'));
      }),
      { seed: 1, numRuns: 1500 },
    );
  });

  test('the person goes from within base64, in which the rest still decodes', () => {
    fc.assert(
      fc.property(
        writings,
        fc.constantFrom('base64', 'base64url'),
        ({ pair: [text], style, before, after, layers }, alphabet) => {
          const written = (middle: string) => encode(`${before}${middle}${after} and more`, layers);
          const inUrl = encodeURIComponent(Buffer.from(written(style(text))).toString(alphabet));
          const left = Buffer.from(decodeURIComponent(spellings(text).replace(inUrl)), 'base64').toString();
          expect(left.replace(/erased-[a-z]{12} */, '#')).toBe(written('TOKEN').replace(/TOKEN */, '#'));
        },
      ),
      { seed: 2, numRuns: 500 },
    );
  });

  test('a bystander is untouched', () => {
    fc.assert(
      fc.property(
        writings,
        fc.boolean(),
        ({ pair: [text, other], style, before, after, layers }, isBase64) => {
          const written = encode(before + style(other) + after, layers);
          const stored = isBase64 ? Buffer.from(written).toString('base64') : written;
          expect(spellings(text).replace(stored)).toBe(stored);
        },
      ),
      { seed: 3, numRuns: 1500 },
    );
  });

  test('strings that differed still do', () => {
    fc.assert(
      fc.property(fc.array(writings, { maxLength: 30 }), (all) => {
        const found = spellings(...PEOPLE.map(([text]) => text));
        const keys = new Set(all.map(({ pair: [text], style, layers }) => encode(style(text), layers)));
        expect(new Set([...keys].map((key) => found.replace(key))).size).toBe(keys.size);
      }),
      { seed: 4, numRuns: 50 },
    );
  });
});
