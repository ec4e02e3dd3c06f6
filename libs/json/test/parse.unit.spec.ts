import { readdirSync } from 'node:fs';
import { describeWithShared, sharedPath, sharedText } from '@test/shared';
import fc from 'fast-check';
import {
  canonicalJson,
  findUnsafeNumber,
  jsonBytes,
  JsonDepthError,
  JsonSyntaxError,
  parseStrictJson,
  roundTrip,
  stringifyExact,
} from '../src';

test('any JSON value is read as JSON.parse reads it', () => {
  const safe = fc.jsonValue({ stringUnit: 'binary' }).filter((value) => !findUnsafeNumber(value));
  fc.assert(
    fc.property(safe, fc.constantFrom(0, 2), (value, indent) => {
      const text = JSON.stringify(value, null, indent);
      expect(parseStrictJson(text)).toEqual(JSON.parse(text));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('any text is either read or refused as a syntax error', () => {
  const unit = fc.constantFrom(...'{}[]",:\\-1e a', '"a"', '99999999999999999');
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      try {
        expect(stringifyExact(parseStrictJson(text))).toEqual(expect.any(String));
      } catch (error) {
        expect(error).toBeInstanceOf(JsonSyntaxError);
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test.each(['9007199254740992', '9007199254740993', '-12345678901234567890', '1e21', '1e999'])(
  '%s is never rounded',
  (number) => {
    const text = `{"__proto__":[0,{"n":${number}}],"s":"${number}"}`;
    const value = parseStrictJson(text);
    expect(findUnsafeNumber(value)).toEqual({ path: ['__proto__', '1', 'n'], text: number });
    expect(stringifyExact(value)).toBe(text);
  },
);

test('2^53-1 is an ordinary number', () => {
  expect(parseStrictJson('[9007199254740991,-9007199254740991]')).toEqual([2 ** 53 - 1, 1 - 2 ** 53]);
});

test.each([
  ['{"a":{"b":1,"\\u0062":2}}', 'the key /a/b is repeated'],
  ['{"a":[1,2', 'cut off'],
  ['{"a":"secr', 'cut off'],
  ['{\n  "a": secret\n}', 'line 2, column 8'],
  ['{"a":1,}', 'line 1, column 8 (JSON allows no comma after the last item)'],
  ['[1,\r\n -Infinity]', 'line 2, column 2 (JSON has no NaN or Infinity'],
  ['{"a":1}}', 'line 1, column 8 (there is more after the end'],
  ['[1] // note', 'line 1, column 5 (JSON has no comments)'],
  ['{"path":"C:\\dir"}', 'line 1, column 9 (the string that starts there has a backslash'],
  ['{"\\x":1}', 'line 1, column 2'],
  ['[1 true', 'line 1, column 4 (a comma is missing)'],
  [' \n', 'empty'],
])('%j is refused: %s', (text, cause) => {
  expect(() => parseStrictJson(text)).toThrow(cause);
});

test('every start of a document is cut off, and every other fault has a place', () => {
  const whole = '{"a": [true, false, null, -1.5e+3, "\\u00e9\\n"], "b": {}}';
  for (let end = 1; end < whole.length; end++)
    expect(() => parseStrictJson(whole.slice(0, end))).toThrow('cut off');
  const change = fc.tuple(fc.nat(whole.length), fc.constantFrom(...'{}[]",:\\-0.e/\t\n\f\u00a0\u2028\uFEFF'));
  fc.assert(
    fc.property(change, ([at, char]) => {
      try {
        parseStrictJson(whole.slice(0, at) + char + whole.slice(at));
      } catch (error) {
        expect(error.message).toMatch(/cut off|line \d+, column \d+/);
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('a fault is found under the deepest nesting, and nothing after it is read', () => {
  expect(() => parseStrictJson(`${'['.repeat(1000)}x`)).toThrow('line 1, column 1001');
  expect(() => parseStrictJson(`{"\\x":${'['.repeat(100_000)}`)).toThrow('line 1, column 2');
});

test.each([' ', '\\n'])('a huge run of %j is refused without a search for the place', (piece) => {
  expect(() => parseStrictJson(`["${piece.repeat(600_000)}"}`)).toThrow(/^it has a syntax error$/);
});

test('nesting is bounded', () => {
  expect(parseStrictJson('[[[]]]', 3)).toEqual([[[]]]);
  expect(() => parseStrictJson('[[[[]]]]', 3)).toThrow(JsonDepthError);
});

describeWithShared('RFC 8785', () => {
  test('the conformance cases', () => {
    const files = readdirSync(sharedPath('data/vectors/rfc8785/input'));
    expect(files.length).toBeGreaterThan(0);
    for (const file of files) {
      const input = JSON.parse(sharedText(`data/vectors/rfc8785/input/${file}`));
      expect(canonicalJson(input)).toBe(sharedText(`data/vectors/rfc8785/output/${file}`));
    }
  });
});

test('the short cuts agree with JSON text, whatever the value', () => {
  const anything = fc.anything({
    stringUnit: 'binary',
    withNullPrototype: true,
    withDate: true,
    withSparseArray: true,
  });
  const awkward = [-0, 'a"\\\u007f', parseStrictJson('{"__proto__":{"n":99999999999999999999}}')];
  fc.assert(
    fc.property(fc.oneof(anything, fc.string(), fc.constantFrom(...awkward)), (value) => {
      const text = JSON.stringify([value]);
      const [copy] = roundTrip([value]) as any[];
      expect([copy]).toEqual(JSON.parse(text));
      expect([JSON.stringify([copy]), jsonBytes(copy) + 2]).toEqual([text, Buffer.byteLength(text)]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
