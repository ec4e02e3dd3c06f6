import { commitDraft, FrozenJson, parsePatch, Patcher, SliceJoiner } from '../src';

const row = (n: number) => ({ n, tags: [n, { deep: [`t${n}`] }], note: 'é\t\n"'.repeat(10) });
const document = () =>
  JSON.parse(
    JSON.stringify({
      list: Array.from({ length: 1500 }, (_, n) => row(n)),
      wide: Object.fromEntries(Array.from({ length: 1500 }, (_, n) => [n % 3 ? `k${n}` : `${n}`, row(n)])),
      nested: [[{ long: 'x'.repeat(50_000), empty: {} }], []],
    }).replace('"k1":', '"__proto__":'),
  );

function joined(slices: string[]) {
  const joiner = new SliceJoiner();
  for (const slice of slices) joiner.add(JSON.parse(slice));
  return JSON.stringify(joiner.value);
}

test.each([[null], [0], ['text'], [[]], [{}], [document()]])(
  'a value comes back from its slices: %#',
  (value) => {
    const slices = [...new FrozenJson(value).slices()];
    expect(joined(slices)).toBe(JSON.stringify(value));
    expect(slices.filter((slice) => slice.length > 100_000 || /[\t\n]/.test(slice))).toEqual([]);
  },
);

const PATCHES: Record<string, (n: number) => object[]> = {
  'a number': (n) => [{ op: 'replace', path: `/wide/k1499/tags/0`, value: n }],
  'a new key': (n) => [{ op: 'add', path: `/wide/new${n}`, value: n }],
  'a removed key': (n) => [{ op: 'remove', path: `/wide/${1497 - 3 * n}` }],
  'an appended element': (n) => [{ op: 'add', path: '/list/-', value: n }],
  'the last element removed': (n) => [{ op: 'remove', path: `/list/${1499 - n}` }],
  'an element that has moved': (n) => [
    { op: 'remove', path: '/list/0' },
    { op: 'replace', path: '/list/1400/tags/1/deep/0', value: n },
  ],
  'a value that the patch itself put there': (n) => [
    { op: 'replace', path: '/wide/k1499', value: {} },
    { op: 'add', path: '/wide/k1499/n', value: n },
  ],
  'a node that has moved': (n) => [
    { op: 'move', from: n === 0 ? '/wide/k1499' : `/moved${n - 1}`, path: `/moved${n}` },
    { op: 'add', path: `/moved${n}/tags/-`, value: n },
  ],
  'the root': (n) => [{ op: 'replace', path: '', value: n }],
};

test.each(Object.keys(PATCHES))('the slices are of the value as it was, despite patches to %s', (kind) => {
  let value = document();
  const [before, frozen, slices] = [JSON.stringify(value), new FrozenJson(value), [] as string[]];
  for (const slice of frozen.slices()) {
    const patcher = new Patcher(value);
    for (const operation of parsePatch(PATCHES[kind]!(slices.length) as never)) patcher.apply(operation);
    frozen.preserve(patcher.root);
    value = commitDraft(patcher.root);
    slices.push(slice);
  }
  expect(slices.length).toBeGreaterThan(8);
  expect([JSON.stringify(value) === before, joined(slices) === before]).toEqual([false, true]);
});
