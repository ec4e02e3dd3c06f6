import {
  commitDraft,
  differences,
  editsBetween,
  parsePatch,
  parsePointer,
  Patcher,
  patchOfEdits,
} from '@docket/json';
import { ReadRights, readTree } from '@docket/kernel';
import { copy } from '@test/naive-patch';
import { Dice, seedRanges } from '@test/seeds';
import { applyUpdate, randomPatch, randomPointer, randomReadGrant, randomValue } from '@test/tree-follow';
import { Gate } from '../../kernel/test/gate';
import { TreeJournal } from '../../ledger/src/tree-journal';
import { TreePlayback } from '../src/gate/trees/changes/tree-playback';

/** In place, as the fold does. */
function apply(journal: TreeJournal, position: number, value: any, patch: any[]) {
  const patcher = new Patcher(value);
  for (const operation of parsePatch(patch)) patcher.apply(operation);
  const changed = differences(value, patcher.root).map(({ path }) => path);
  journal.begin({ position } as any);
  if (changed.length > 0) journal.notePatch('t', { value, version: position - 1 } as any, patcher, changed);
  return commitDraft(patcher.root);
}

/** Gives what the reader sees before the patches and after each. */
function play(gate: Gate, who: string, pointer: string, value: any, patches: ((value: any) => any[])[]) {
  const reader = { state: gate.state, principal: gate.state.principals.get(who)!, time: gate.time };
  const [path, journal] = [parsePointer(pointer)!, new TreeJournal(Infinity)];
  const view = () => {
    const seen = readTree('t', { value } as any, path, reader)!.value;
    return seen === undefined ? seen : copy(seen);
  };
  const views = [view()];
  journal.watch('t', 0);
  patches.forEach((patchOf, index) => {
    value = apply(journal, index + 1, value, patchOf(value));
    views.push(view());
  });
  const [entries, untouched] = [journal.since('t', 0)!, JSON.stringify(value)];
  const playbackFrom = (index: number) =>
    new TreePlayback(new ReadRights('t', reader), path, value, entries.slice(index));
  let [playback, slices] = [playbackFrom(0), 0];
  const first = playback.reset(0, 0).patch.toJSON() as any[];
  const updates = entries.flatMap((entry, index) => {
    let result = playback.step(entry);
    for (; result && 'seen' in result; slices++)
      result = (playback = playbackFrom(index)).step(entry, result);
    return result ?? [];
  });
  expect(JSON.stringify(value)).toBe(untouched);
  return {
    views,
    first,
    slices,
    updates: updates.map(({ position, patch }) => [position, patch.toJSON() as any[]] as const),
  };
}

test.each(seedRanges(300, 1000))(
  'each update is just the difference between two reads, so it tells no more than they do: seeds %d to %d',
  (from, to) => {
    let shown = 0;
    for (let seed = from; seed <= to; seed++) {
      const [dice, gate] = [new Dice(seed), new Gate()];
      for (let count = 0, most = 1 + dice.below(4); count < most; count++) {
        const { effect, resource, when } = randomReadGrant(dice, 't', count === 0 ? 'ALLOW' : undefined);
        gate.grant(effect, 'READ', resource, { when });
      }
      const { views, first, updates } = play(
        gate,
        dice.chance(0.9) ? 'agent' : 'admin',
        dice.chance(0.5) ? '' : randomPointer(dice, 2),
        { a: randomValue(dice, 3), b: randomValue(dice, 3), 0: randomValue(dice, 2) },
        Array(12).fill((value: any) => randomPatch(dice, value)),
      );
      const wanted = views.slice(1).map((view, at) => [at + 1, patchOfEdits(editsBetween(views[at], view))]);
      expect({ seed, updates }).toEqual({
        seed,
        updates: wanted.filter(([, patch]: any) => patch.length > 0),
      });
      expect({ seed, value: first[0].value }).toEqual({ seed, value: views[0] });
      const last = updates.reduce((value, [, patch]) => applyUpdate(value, patch), views[0]);
      expect({ seed, last }).toEqual({ seed, last: views.at(-1) });
      shown += updates.length;
    }
    expect(shown).toBeGreaterThan(to - from);
  },
);

test.each(seedRanges(12, 1000))(
  'a large change gives the same update when it is taken in slices: seeds %d to %d',
  (from, to) => {
    let [nowMs, sliced] = [0, 0];
    const clock = jest.spyOn(performance, 'now').mockImplementation(() => (nowMs += 1000));
    for (let seed = from; seed <= to; seed++) {
      const [dice, gate] = [new Dice(seed), new Gate()];
      for (const effect of ['ALLOW', 'ALLOW', 'DENY']) {
        const { resource, when } = randomReadGrant(dice, 't/*', effect);
        gate.grant(effect, 'READ', resource, { when });
      }
      const many = () => Array.from({ length: 120 + dice.below(40) }, () => randomValue(dice, 2));
      const tree = () => ({ list: many(), map: { ...many() } });
      const { views, updates, slices } = play(gate, 'agent', '', tree(), [
        () => [{ op: 'add', path: '', value: tree() }],
      ]);
      expect({ seed, patch: updates[0]?.[1] ?? [] }).toEqual({
        seed,
        patch: patchOfEdits(editsBetween(views[0], views[1])),
      });
      sliced += slices;
    }
    clock.mockRestore();
    expect(sliced).toBeGreaterThan(to - from);
  },
);

test('a long array that shifts is sent whole', () => {
  const list = Array.from({ length: 21_000 }, (_, index) => index);
  const shift = () => [{ op: 'remove', path: '/list/0' }];
  const { updates } = play(new Gate().allow('READ', ''), 'agent', '', { list }, [shift]);
  expect(updates).toEqual([[1, [{ op: 'replace', path: '/list', value: list.slice(1) }]]]);
});

test('a journal that is full forgets the oldest changes, and says so', () => {
  const journal = new TreeJournal(2000);
  const note = (position: number, value: unknown) =>
    apply(journal, position, {}, [{ op: 'add', path: '/a', value }]);
  note(1, 1);
  expect([journal.since('t', 0), journal.bytes]).toEqual([undefined, 0]);
  journal.watch('t', 1);
  for (let position = 2; position <= 20; position++) note(position, position);
  expect(journal.since('t', 1)).toBeUndefined();
  expect(journal.since('t', 18)!.map(({ position }) => position)).toEqual([19, 20]);
  note(21, 'x'.repeat(3000));
  expect([journal.since('t', 20), journal.since('t', 21), journal.bytes]).toEqual([undefined, [], 0]);
});
