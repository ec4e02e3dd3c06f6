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
  expect(locate('policy: trees.books.schemas["/a.b/*"]: bad; very; tiers[1].colour: unknown field')).toEqual([
    { line: 4, message: 'bad; very' },
    { line: 7, message: 'unknown field' },
  ]);
  expect(locate('tiers[1].name: is missing')).toEqual([{ line: 7, message: 'tiers[1].name is missing' }]);
  expect(locate('The policy is too large.')).toEqual([{ message: 'The policy is too large.' }]);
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
