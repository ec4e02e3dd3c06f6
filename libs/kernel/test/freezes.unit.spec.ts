import { deserializeState, freezeOf, serializeState } from '../src';
import { ALL, Gate } from './gate';
import { Harness } from './harness';
import { Tiered } from './tiered';

const WHY = { reason: 'test' };
const freeze = (gate: Gate, tree = 't') => gate.record('admin', 'TreeFrozen', { tree }, WHY);
const thaw = (gate: Gate, position = freezeOf(gate.state, 't')?.position ?? 0) =>
  gate.record('admin', 'TreeThawed', { tree: 't', freeze: position }, WHY);

test('a frozen tree denies every patch, and nothing else, until it is thawed', () => {
  const gate = new Gate({ a: 1 }).allow(ALL, '/a').allow('CALL', 'tool:x').allow(ALL, 'tree:u');
  gate.record('admin', 'TreeCreated', { name: 'u' }, { value: {} });
  freeze(gate);
  gate.setMode('SHADOW');
  for (const operation of [
    ['replace', '/a', 2],
    ['test', '/a', 1],
    ['add', '/ungranted', 1],
  ]) {
    const decision = gate.patch(operation);
    expect(decision).toMatchObject({ outcome: 'CONFLICT', stage: 'FREEZE', shadow: undefined });
    expect(decision.explanation).toMatch(/^The tree t is frozen/);
  }
  expect(gate.read('a')).toBe(1);
  expect(gate.call('x').outcome).toBe('APPROVED');
  expect(gate.propose({ tree: 'u', patch: [{ op: 'add', path: '/a', value: 1 }] }).outcome).toBe('APPROVED');
  expect(freezeOf(deserializeState(serializeState(gate.state)), 't')).toMatchObject({ by: 'admin' });
  thaw(gate);
  expect(gate.patch(['replace', '/a', 2]).outcome).toBe('APPROVED');
});

test('a freeze denies the patches that wait, and leaves the calls', () => {
  const gate = new Tiered().tier({ review: 'always' });
  const [patch, call] = [gate.write('/x', 2), gate.submit()];
  expect(freeze(gate).filter(({ type }) => type === 'ProposalDecided')).toMatchObject([
    { data: { proposal: patch, code: 'CONFLICT', stage: 'FREEZE' } },
  ]);
  expect([...gate.state.undecided.keys()]).toEqual([call]);
  expect(() => gate.review(patch)).toThrow('is not pending');
});

test('waiting out a freeze is no loop', () => {
  const gate = new Gate({ a: 1 }).allow(ALL, '');
  const rule = { count: 2, withinSeconds: 60, then: 'SUSPEND' };
  gate.record('admin', 'PolicySet', { document: { observer: { denials: rule, loops: rule } } }, WHY);
  freeze(gate);
  for (let tries = 0; tries < 5; tries++) expect(gate.patch(['remove', '/gone']).outcome).toBe('CONFLICT');
  thaw(gate);
  const outcomes = [1, 2, 3].map(() => gate.patch(['remove', '/gone']).outcome);
  expect(outcomes).toEqual(['CONFLICT', 'CONFLICT', 'SUSPENDED']);
});

test('a clean restart cannot restore a scope in a frozen tree', () => {
  const gate = new Harness({ job: { n: 0 } }).allow(ALL, '');
  const attempt = gate.start({}, 'tree:t/job');
  gate.patch(['replace', '/job/n', 1]);
  freeze(gate);
  expect(() => gate.restart(attempt, WHY)).toThrow(/denied \(CONFLICT\): The tree t is frozen/);
  thaw(gate);
  gate.restart(attempt, WHY);
  expect(gate.tree).toEqual({ job: { n: 0 } });
});

test('an order that makes no sense is refused with the cause', () => {
  const gate = new Gate();
  expect(() => freeze(gate, 'T')).toThrow('There is no tree "T".');
  expect(() => thaw(gate)).toThrow('The tree t is not frozen.');
  expect(() => gate.record('agent', 'TreeFrozen', { tree: 't' }, WHY)).toThrow('needs the role OPERATOR');
  const [first] = freeze(gate);
  expect(() => freeze(gate)).toThrow('The tree t is already frozen.');
  thaw(gate);
  freeze(gate);
  expect(() => thaw(gate, first.position)).toThrow('has been frozen anew');
});
