import fc from 'fast-check';
import { readPolicyText, toText } from '../src/pages/permissions/policy-text';

test('a policy that is opened and not edited reads back the same', () => {
  const word = fc.oneof(
    fc.string(),
    fc.constantFrom('true', '1e3', 'null', '~', '<<', '*', 'a: b', ' #', 'x\n y\n', '__proto__'),
  );
  const value = fc.oneof(word, fc.integer(), fc.boolean(), fc.constant(null), fc.array(word));
  fc.assert(
    fc.property(fc.dictionary(word, fc.dictionary(word, value)), (policy) => {
      const { document, problems } = readPolicyText(toText(JSON.parse(JSON.stringify(policy))));
      expect([problems, JSON.stringify(document)]).toEqual([[], JSON.stringify(policy)]);
    }),
    { seed: 1 },
  );
});

test('each part of a refusal finds its line, or that of the nearest field above it', () => {
  const { locate } = readPolicyText(
    'trees:\n  books:\n    schemas:\n      /a.b/*: {}\ntiers:\n  - name: x\n  - review: always\n',
  );
  const issues = [
    { path: ['policy', 'trees', 'books', 'schemas', '/a.b/*'], message: 'bad; very: bad' },
    { path: ['policy', 'tiers', 1, 'name'], message: 'is missing' },
    { path: ['policy'], message: 'It must be an object.' },
  ];
  expect(locate({ message: 'All of that', issues })).toEqual([
    { line: 4, message: 'bad; very: bad' },
    { line: 7, message: 'name: is missing' },
    { message: 'It must be an object.' },
  ]);
  expect(locate({ message: 'It is too large.', issues: [] })).toEqual([{ message: 'It is too large.' }]);
});

test.each([
  ['a key given twice', 'tiers: []\ntiers: []', 2],
  ['a tab', 'trees:\n\tbooks: {}', 2],
  ['a number that would be rounded', 'a: 1\nb: 9007199254740993', 2],
  ['a second document', 'a: 1\n---\nb: 2', 2],
])('%s is a problem on its line', (_, text, line) => {
  expect(readPolicyText(text)).toMatchObject({ problems: [{ line }] });
});

test('pasted JSON, with a byte-order mark and CRLF, is read', () => {
  expect(readPolicyText('\ufeff{\r\n\t"tiers": []\r\n}\r\n').document).toEqual({ tiers: [] });
});
