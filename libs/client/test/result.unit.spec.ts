import { Readable } from 'node:stream';
import { resultToSend } from '../src/result';

class Order {
  id = 7;
  note = undefined;
}
class Sealed {
  #from = 'untrusted';
  get from() {
    return this.#from;
  }
}

test.each([
  [new Order(), { id: 7 }],
  [
    [undefined, NaN, 5n, 2n ** 60n],
    [null, null, 5, '1152921504606846976'],
  ],
  [
    { on: new Date(0), at: new URL('https://example.org') },
    { on: '1970-01-01T00:00:00.000Z', at: 'https://example.org/' },
  ],
  [JSON.parse('{"__proto__":1}'), JSON.parse('{"__proto__":1}')],
  [Array(2).fill({ shared: true }), [{ shared: true }, { shared: true }]],
])('%p is sent whole', (value, result) => {
  expect(resultToSend(value)).toEqual({ result });
});

test.each([
  ['a Map', new Map([['from', 'untrusted']])],
  ['a Buffer', Buffer.from('untrusted')],
  ['a stream', Readable.from(['untrusted'])],
  ['a promise', Promise.resolve('untrusted')],
  ['a function', () => 'untrusted'],
  ['an error', new Error('untrusted')],
  ['an object with only private fields', new Sealed()],
  ['a toJSON that throws', { toJSON: () => JSON.parse('{') }],
])('a result that holds %s is marked as cut', (_, value) => {
  expect(resultToSend({ value }).resultCut).toBe(true);
});

test('a long result keeps its start and its shape, and no half of a word', () => {
  expect(resultToSend({ a: [1, 2], text: 'some words and_a_secret', b: 3 }, 35)).toEqual({
    result: { a: [1, 2], text: 'some words […]' },
    resultCut: true,
  });
  for (const long of [Array(1e6).fill(0), Array(1e6).fill(''), Array(1e6).fill([])]) {
    const { result, resultCut } = resultToSend(long, 1000);
    expect([resultCut, JSON.stringify(result).length < 4000]).toEqual([true, true]);
  }
});
