import { materialize, parsePatch, Patcher, type Json } from '@docket/json';
import { patchOfEdit } from '../src/pages/trees/edit-patch';

function applied(tree: Json, patch: unknown) {
  const patcher = new Patcher(tree);
  for (const operation of parsePatch(patch as Json)) patcher.apply(operation);
  return materialize(patcher.root);
}

test('an edit leaves what others wrote beside it, whatever its keys are', () => {
  const patch = patchOfEdit('/t', { 'a/b': 1, '~': 2, same: 3 }, { 'a/b': null, '': [], same: 3 });
  expect(applied({ t: { 'a/b': 1, '~': 2, same: 4, theirs: 5 } }, patch)).toEqual({
    t: { 'a/b': null, '': [], same: 4, theirs: 5 },
  });
});

test('an array can shrink by several, and the root can be replaced', () => {
  expect(applied({ l: [1, 2, 3, 4] }, patchOfEdit('', { l: [1, 2, 3, 4] }, { l: [2] }))).toEqual({ l: [2] });
  expect(applied({ a: 1 }, patchOfEdit('', { a: 1 }, [1]))).toEqual([1]);
});

test('an edit does not apply to a value that has changed, or to an item that has taken its place', () => {
  const [first, second] = [1, 2].map((id) => ({ id, status: 'open' })) as [Json, Json];
  const done = { id: 1, status: 'done' };
  for (const [patch, now] of [
    [patchOfEdit('/a', 1, 2), { a: 3 }],
    [patchOfEdit('/a', 1, undefined), { a: 3 }],
    [patchOfEdit('/l', [first], [done]), { l: [second, first] }],
    [patchOfEdit('/l/0', first, done), { l: [second, first] }],
  ] as [unknown, Json][])
    expect(() => applied(now, patch)).toThrow();
});

test('an edit that only reorders members is no patch', () => {
  expect(patchOfEdit('/l/0', { a: 1, b: 2 }, { b: 2, a: 1 })).toEqual([]);
});
