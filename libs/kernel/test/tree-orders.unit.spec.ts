import { parsePointer } from '@docket/json';
import { Clearance, emptyState, evolve, rehearse, RevertAudit } from '../src';
import { ALL, Gate } from './gate';

const set = (path: string, value: unknown) => ({ op: 'replace', path, value });
const revertOf = (patch: object[], data: object = {}): any => ({
  type: 'PatchesReverted',
  data: { tree: 't', reverted: [0], conflicted: [], ...data },
  content: { reason: 'r', patch },
});
const record = (gate: Gate, { type, data, content }: any) => gate.record('admin', type, data, content);

test('rehearsing an order leaves the tree as it is', () => {
  const gate = new Gate({ a: { list: [1] } });
  const tryStep = rehearse(gate.state, 'admin', gate.time);
  tryStep(revertOf([{ op: 'add', path: '/a/list/-', value: 2 }]));
  expect(tryStep(revertOf([set('/a/list/1', 3)])).trees.get('t')!.value).toEqual({ a: { list: [1, 3] } });
  expect(gate.tree).toEqual({ a: { list: [1] } });
});

describe('a revert that is checked in parts', () => {
  const FIRST = {
    cap: 9,
    jobs: { a: { spent: 1, cap: 9 }, b: { spent: 1, cap: 9 } },
    list: [0, 1],
    note: '',
  };
  const SPEND = [set('/jobs/a/spent', 5), set('/jobs/b/spent', 5)];

  /** Checks all its parts, lets an agent write, and then records it. */
  function revertAround(invariant: object, patch: any[], meanwhile: (gate: Gate) => any[]) {
    const gate = new Gate(FIRST).allow(ALL, '').policy({ invariants: [{ name: 'fits', ...invariant }] });
    const revert = revertOf(patch);
    const footprints = patch.map(({ op, path }) => ({ path: parsePointer(path)!, shifts: op === 'remove' }));
    const steps = Clearance.of(gate.state, revert, footprints);
    let step = steps.next();
    while (!step.done) step = steps.next();
    const clearance = step.value;
    while (clearance?.uncheckedParts) clearance.check(gate.state, 'admin', gate.time, 1);
    const written = meanwhile(gate);
    expect(gate.propose({ tree: 't', patch: written }).outcome).toBe('APPROVED');
    clearance?.noteWrite(written);
    const left = clearance?.uncheckedParts;
    clearance?.grant(gate.state, 'admin', gate.time);
    record(gate, revert);
    return left;
  }

  const OWN_CAP = { at: '/jobs/*', expr: 'after.spent <= after.cap' };
  const TREE_CAP = { at: '/jobs/*', expr: 'after.spent <= tree.cap' };
  const LAST_IS_SMALL = { at: '/list/1', expr: 'after == null || after < 5' };

  test('is checked again only where someone has written', () => {
    expect(revertAround(OWN_CAP, SPEND, () => [set('/note', 'x')])).toBe(0);
    expect(revertAround(OWN_CAP, SPEND, () => [set('/jobs/b/cap', 8)])).toBe(1);
    expect(revertAround(TREE_CAP, SPEND, () => [set('/cap', 8)])).toBe(2);
  });

  test.each<[string, object, object[], (gate: Gate) => any[]]>([
    ['a write beside it in a node', OWN_CAP, SPEND, () => [set('/jobs/b/cap', 2)]],
    ['a write above it', OWN_CAP, SPEND, () => [set('/jobs', { ...FIRST.jobs, b: { spent: 1, cap: 2 } })]],
    ['a write to what an invariant reads', TREE_CAP, SPEND, () => [set('/cap', 2)]],
    ['its own write to that', TREE_CAP, [set('/cap', 4), ...SPEND], () => [set('/note', 'x')]],
    [
      'an element that it would shift',
      LAST_IS_SMALL,
      [{ op: 'remove', path: '/list/0' }],
      () => [{ op: 'add', path: '/list/-', value: 7 }],
    ],
    [
      'a new policy',
      OWN_CAP,
      SPEND,
      (gate) => gate.policy({ invariants: [{ name: 'fits', at: '/jobs/*', expr: 'false' }] }) && [],
    ],
    [
      'the time',
      { at: '/jobs/*', expr: 'now.getFullYear() == 2026' },
      SPEND,
      (gate) => ((gate.timeMs += 4e10), []),
    ],
  ])('is still refused for %s', (_, invariant, patch, meanwhile) => {
    expect(() => revertAround(invariant, patch, meanwhile)).toThrow('invariant fits does not hold');
  });
});

test('an audit finds a revert that does anything else than it says', () => {
  const misfitsOf = (revert: (bad: number, good: number) => any) => {
    const gate = new Gate({ a: 1, b: 1 }).allow(ALL, '');
    const [bad, good] = ['/a', '/b'].map((path) => gate.patch(['replace', path, 2]).proposal);
    const [{ position, data }] = record(gate, revert(bad, good));
    const [audit, state] = [new RevertAudit(), emptyState()];
    audit.expect(position, data);
    for (const event of gate.events) {
      audit.feed(state, event);
      evolve(state, event);
    }
    return audit.misfits.length;
  };
  expect(misfitsOf((bad) => revertOf([set('/a', 1)], { reverted: [bad], agent: 'agent' }))).toBe(0);
  expect([
    misfitsOf((bad) => revertOf([set('/a', 7)], { reverted: [bad] })),
    misfitsOf((bad) => revertOf([set('/a', 1), set('/b', 1)], { reverted: [bad] })),
    misfitsOf((bad, good) => revertOf([set('/a', 1)], { reverted: [bad, good] })),
    misfitsOf((bad) => revertOf([set('/a', 1)], { reverted: [bad], agent: 'admin' })),
    misfitsOf(() => revertOf([], { reverted: [1] })),
  ]).toEqual([1, 1, 1, 1, 1]);
});
