import { JsonText } from '@docket/json';
import { jsonPieces, PIECE_BYTES } from '../src/transport/graphql/json-pieces';

const long = '"\n😀'.repeat(PIECE_BYTES);
const wide = Object.fromEntries(Array.from({ length: 20_000 }, (_, n) => [`k${n}`, n % 7 ? [n] : undefined]));

test.each<[string, unknown]>([
  ['text with a pair of surrogates across each cut', ['', 'a', 'ab', 'abc'].map((start) => start + long)],
  ['a long list with holes', Array.from({ length: 50_000 }, (_, n) => (n % 5 ? { n } : undefined))],
  ['a wide object', wide],
  ['a value that is already text', { tree: new JsonText({ long }) }],
  ['large parts among small ones', { a: [[], {}, [long], 1, wide, null], b: { c: { long } }, d: [] }],
  ['a key named __proto__', JSON.parse(`{"__proto__": ${JSON.stringify([long])}}`)],
])('%s is written as JSON.stringify would, in short pieces', (_, value) => {
  const pieces = [...jsonPieces(value)];
  expect(pieces.join('') === JSON.stringify(value)).toBe(true);
  expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(3 * PIECE_BYTES);
});
