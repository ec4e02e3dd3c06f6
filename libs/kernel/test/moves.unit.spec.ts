import { emptyState, findDrift, isHiddenFrom, planManifest, readTree, Replayer } from '../src';
import { ALL, Gate } from './gate';
import { move } from './moving';
import { Tiered } from './tiered';

const TREE = {
  tasks: { a: { owner: 'agent', notes: 'n' }, b: { owner: 'other' } },
  work: {},
  list: [1, 2, 3],
  limit: 5,
};
const WHY = { reason: 'test' };
const OWN = 'before == null || before.owner == agent.id';
const resources = ({ state }: Gate) => state.grants.all().map(({ resource }) => resource);
const setPolicy = (gate: Gate, document: object) => gate.record('admin', 'PolicySet', { document }, WHY);
const tier = (match: string[], more: object = {}) => ({
  tiers: [{ name: 'risky', match: match.map((each) => `tree:t${each}`), review: 'always', ...more }],
});
const invariant = (at: string, expr: string) => ({
  trees: { t: { invariants: [{ name: 'rule', at, expr }] } },
});
const schemas = (schemas: object) => ({ trees: { t: { schemas } } });
const monitor = (expr: string) => ({ ...tier([''], { monitors: ['m'] }), ruleMonitors: [{ id: 'm', expr }] });

function finish<T>(steps: Generator<void, T>): T {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

test('a node takes along the grants and the rules that name it, and the ledger replays', () => {
  const expiresAt = '2027-01-01T00:00:00.000Z';
  const gate = new Gate(TREE).register('olga', ['OPERATOR']).allow('READ', '').allow('CALL', 'tool:x');
  gate.grant('ALLOW', ALL, '/tasks/*', { to: 'group:team', when: OWN, message: 'Not yours', expiresAt });
  const { id, grantedAt } = gate.deny('READ', '/TASKS/*/notes').state.grants.all().at(-2)!;
  const policyAt = (at: string) => ({
    trees: {
      t: {
        schemas: { [`${at}/*`]: { required: ['owner'] } },
        invariants: [{ name: 'new', at: `${at}/*`, expr: 'before != null || after.owner == ""' }],
      },
    },
    ...tier([`${at}/b`, '/limit']),
    budgets: [{ name: 'few', match: [`tree:t${at}`], max: 9, withinSeconds: 60 }],
  });
  setPolicy(gate, policyAt('/tasks'));
  gate.timeMs += 1000;
  move(gate, '/tasks', '/work/todo', 'olga');

  expect(gate.tree).toEqual({ work: { todo: TREE.tasks }, list: TREE.list, limit: 5 });
  expect(resources(gate)).toEqual(['tree:t', 'tool:x', 'tree:t/work/todo/*', 'tree:t/work/todo/*/notes']);
  const kept = { when: OWN, message: 'Not yours', expiresAt, grantedBy: 'admin', grantedAt, replaces: id };
  expect(gate.state.grants.all()[2]).toMatchObject(kept);
  expect(gate.state.policy?.document).toEqual(policyAt('/work/todo'));
  expect(gate.read('work', 'todo', 'a')).toEqual({ owner: 'agent' });
  expect(gate.patch(['add', '/work/todo/a/done', true]).outcome).toBe('APPROVED');

  const replayer = new Replayer(emptyState());
  for (const event of gate.events) replayer.feed(event);
  replayer.finish();
  expect(replayer.tally).toMatchObject({ decisions: 1, matched: 1, divergedInputs: 0 });
});

test.each([
  ['/gone', '/x', 'NOT_FOUND', 'There is nothing at tree:t/gone'],
  ['', '/x', 'BAD_INPUT', 'A whole tree cannot be moved'],
  ['/tasks/a', '/tasks/b', 'CONFLICT', 'tree:t/tasks/b already exists'],
  ['/tasks/a', '', 'CONFLICT', 'tree:t already exists'],
  ['/tasks', '/tasks', 'BAD_INPUT', 'onto or into itself'],
  ['/tasks', '/tasks/a/x', 'BAD_INPUT', 'onto or into itself'],
  ['/tasks', '/new/tasks', 'NOT_FOUND', 'There is no tree:t/new to move it into'],
  ['/tasks', '/limit/x', 'CONFLICT', 'neither an object nor an array'],
  ['/limit', '/list/1', 'CONFLICT', 'already exists'],
  ['/limit', '/list/7', 'BAD_INPUT', 'only go to its end'],
  ['/list/0', '/list/-', 'BAD_INPUT', 'whose indexes would shift'],
])('%j to %j is refused', (from, to, code, message) => {
  const gate = new Gate(TREE);
  expect(() => move(gate, from, to)).toThrow(
    expect.objectContaining({ code, message: expect.stringContaining(message) }),
  );
  expect(gate.tree).toEqual(TREE);
});

type Case = [name: string, setUp: object | ((gate: Gate) => unknown), from?: string, to?: string];
function attempt([, setUp, from = '/tasks/a', to = '/work/a']: Case) {
  const gate = new Gate(TREE);
  if (typeof setUp === 'function') setUp(gate);
  else setPolicy(gate, setUp);
  return () => move(gate, from, to);
}

test.each<Case>([
  ['applies at tree:t/tasks/a, and would not', (gate) => gate.deny('REPLACE', '/tasks')],
  ['applies at tree:t/tasks/a, and would not', (gate) => gate.allow('READ', '/tasks/*/notes')],
  ['applies at tree:t/tasks/a, and would not', (gate) => gate.deny('READ', 'tree:*/tasks/a')],
  ['does not apply at tree:t/tasks/a, and would', (gate) => gate.allow('READ', '/work')],
  ['does not apply at tree:t/tasks/a, and would', (gate) => gate.deny('ADD', '/Work/a/more')],
  ['would apply otherwise', (gate) => gate.allow('READ', '/*', 'has(before.open)')],
  [
    'would not',
    (gate) =>
      gate.allow('READ', '/tasks').grant('ALLOW', 'READ', '/work', { expiresAt: '2027-01-01T00:00:00.000Z' }),
  ],
  ['has a condition that reads', (gate) => gate.allow('READ', '', 'has(before.tasks.a)')],
  ['by its index', (gate) => gate.allow('READ', '/list/2'), '/list/0'],
  ['no rule can name the key "*"', (gate) => gate.deny('READ', '/tasks/a'), '/tasks/a', '/work/*'],
  ['no rule can name the key "{id}"', (gate) => gate.deny('READ', '/tasks/a'), '/tasks/a', '/work/{id}'],
  ['and so also tree:t/tasks/b', (gate) => gate.deny('READ', '/tasks/a'), '/tasks/a', '/tasks/B'],
  [
    'and so also tree:T',
    (gate) => gate.deny('READ', '/tasks/a').record('admin', 'TreeCreated', { name: 'T' }, { value: 1 }),
  ],
  ['The tier risky applies', tier(['/tasks'])],
  ['The tier risky does not apply', tier(['/work/*/owner'])],
  [
    'The tier risky has an expression',
    tier([''], { when: 'patch.exists(op, op.path.startsWith("/tasks/"))' }),
  ],
  ['The tier risky has an expression', tier([''], { when: 'patch[0].path.matches("^/t")' })],
  [
    'The budget few applies',
    { budgets: [{ name: 'few', match: ['tree:t/tasks'], max: 1, withinSeconds: 9 }] },
  ],
  ['The rule monitor m has an expression', monitor('trees.t.tasks.a.owner != ""')],
  ['The rule monitor m has an expression', monitor('patch.all(op, op.path != "/tasks/a/owner")')],
  ['The schema for tree:t/tasks/* applies', schemas({ '/tasks/*': { type: 'object' } })],
  [
    'The schema for tree:t applies',
    schemas({ '': { properties: { tasks: { additionalProperties: { type: 'object' } } } } }),
  ],
  [
    'The schema for tree:t would apply otherwise',
    schemas({ '': { anyOf: [{ properties: { tasks: {} } }] } }),
  ],
  ['has a schema already', schemas({ '/tasks/a': { type: 'object' }, '/work/a': { type: 'object' } })],
  ['would not be met: tree:t/tasks', schemas({ '/tasks': { minProperties: 2 } })],
  ['The invariant rule applies', invariant('/tasks/*', 'after != null')],
  ['The invariant rule has an expression', invariant('/limit', 'after >= size(tree.tasks)')],
  ['The invariant rule has an expression', invariant('', 'has(after.tasks.a)'), '/tasks/a', '/tasks/c'],
  [
    'The invariant rule would not hold at tree:t/tasks',
    invariant('/tasks', 'before.all(id, id in after)'),
    '/tasks/a',
    '/tasks/c',
  ],
  [
    'The invariant rule would not hold at tree:t/tasks/b',
    invariant('/tasks/b', '"li" + "mit" in tree'),
    '/limit',
    '/most',
  ],
])('a move is refused with the cause: %s (%#)', (...row) => {
  expect(attempt(row)).toThrow(
    expect.objectContaining({ code: 'CONFLICT', message: expect.stringContaining(row[0]) }),
  );
});

test.each<Case>([
  ['one grant covers both places', (gate) => gate.allow(ALL, '').deny('READ', '/*/*/notes')],
  ['a condition goes on seeing the node', (gate) => gate.allow(ALL, '/tasks/*', OWN), '/tasks/a', '/tasks/c'],
  [
    'a condition on a parent reads something else',
    (gate) => gate.allow(ALL, '/tasks/*', OWN),
    '/tasks/a/notes',
    '/tasks/a/log',
  ],
  [
    'other grants give the same',
    (gate) => gate.allow('READ ADD', '/tasks').allow('READ', '/work').allow('ADD', '/work/*'),
  ],
  [
    "a group's grant gives as much",
    (gate) => gate.allow('READ', '/tasks').grant('ALLOW', ALL, '', { to: 'group:team' }),
  ],
  ['only the letter case changes', (gate) => gate.deny('READ', '/tasks/a'), '/tasks/a', '/tasks/A'],
  [
    'an index before the gap is named',
    (gate) => gate.allow('READ', '/list/0').allow('READ', '/list/1'),
    '/list/1',
  ],
  ['it goes to the end of an array', (gate) => gate.deny('READ', '/tasks/a'), '/tasks/a', '/list/-'],
  [
    'a tier matches both',
    tier(['/tasks', '/work'], { when: 'patch.exists(op, op.path.endsWith("/owner"))' }),
  ],
  ['a rule monitor reads something else', monitor('size(patch) < trees.t.limit')],
  [
    'both have the same schema',
    schemas({ '/tasks/*': { type: 'object' }, '/work': { additionalProperties: { type: 'object' } } }),
  ],
  [
    'a schema on a parent leaves it alone',
    schemas({ '': { type: 'object', properties: { limit: { type: 'number' } } } }),
  ],
  ['an invariant forbids removing it', invariant('/tasks/*', 'after != null'), '/tasks/a', '/tasks/c'],
  ['the tree is frozen', (gate) => gate.record('admin', 'TreeFrozen', { tree: 't' }, WHY)],
])('a move goes ahead where %s', (...row) => {
  expect(attempt(row)()[0].type).toBe('NodeMoved');
});

test('a DENY moves even if nobody is in its group any more', () => {
  const gate = new Gate(TREE).grant('DENY', 'READ', '/tasks', { to: 'group:team' });
  gate.record('admin', 'PrincipalUpdated', { principal: 'agent', groups: [] }, WHY);
  move(gate, '/tasks', '/todo');
  expect(resources(gate)).toEqual(['tree:t/todo']);
});

test('maturity and what a budget has counted go on as they were', () => {
  const budgets = [{ name: 'few', match: ['tree:t/x'], max: 3, withinSeconds: 60 }];
  const gate = new Tiered({ review: 'untilMature' }, undefined, { budgets });
  for (const value of [2, 3]) gate.review(gate.write('/x', value));
  move(gate, '/x', '/z');
  expect(gate.maturity).toBe('IMMATURE 0/2');
  expect(gate.review(gate.write('/z', 4))).toBe('APPROVED');
  expect([gate.outcome(gate.write('/z', 5)), gate.maturity]).toEqual(['BUDGET', 'IMMATURE 0/3']);
});

test('a patch that waits on the old place goes stale, and a scope there cannot be restored', () => {
  const gate = new Tiered({ review: 'always' });
  const [waiting, attempt] = [gate.write('/x', 2, 'add'), gate.start({}, 'tree:t/x')];
  move(gate, '/x', '/z');
  expect(gate.review(waiting)).toBe('CONFLICT');
  expect(() => gate.restart(attempt, WHY)).toThrow('Someone else wrote in the scope');
});

test('a DENY of READ that has moved goes on hiding the past', () => {
  const gate = new Tiered(undefined, TREE).register('late', ['AGENT']);
  for (const to of ['agent', 'reviewer']) gate.grant('DENY', 'READ', '/tasks/a/notes', { to });
  const submitted = gate.events[gate.write('/tasks/a/notes', 'secret')];
  const past = structuredClone(gate.state.trees.get('t'));
  for (let round = 0; round < 20; round++) {
    move(gate, '/tasks', '/todo');
    move(gate, '/todo', '/tasks');
  }
  move(gate, '/tasks', '/todo');
  move(gate, '/todo/a', '/work/a');
  gate.grant('ALLOW', 'READ', '/tasks', { to: 'late' }).deny('READ', '/work/*/owner');
  const { state, time } = gate;
  const seenBy = (id: string) =>
    readTree('t', past, ['tasks'], { state, time, principal: state.principals.get(id)! })?.value;
  expect([seenBy('agent'), seenBy('late')]).toEqual([{ a: {}, b: TREE.tasks.b }, undefined]);
  expect(isHiddenFrom(state, state.principals.get('reviewer')!, submitted, time)).toBe(true);
});

test('what follows a move can change nothing else', () => {
  const gate = new Gate(TREE).allow('READ', '/tasks');
  const { id, grantedBy: by, grantedAt: at } = gate.state.grants.all()[0]!;
  const wider = {
    to: 'agent',
    effect: 'ALLOW',
    access: ['ADD'],
    resource: 'tree:t',
    replaces: id,
    firstGranted: { by, at },
  };
  expect(() => gate.record('admin', 'GrantIssued', wider, WHY)).toThrow('only in its place');
  setPolicy(gate, tier(['/tasks']));
  const moved = { tree: 't', from: '/tasks', to: '/todo' };
  expect(() => gate.record('admin', 'PolicySet', { document: tier(['']), moved }, WHY)).toThrow(
    'only in the places',
  );
  const removal = { ...WHY, patch: [{ op: 'remove', path: '/tasks' }] };
  expect(() => gate.record('admin', 'NodeMoved', { tree: 't' }, removal)).toThrow('must be one move');
});

describe('a manifest that names the old place', () => {
  const denyAt = (at: string) => ({ to: 'agent', effect: 'DENY', access: ['READ'], resource: `tree:t${at}` });
  const gate = new Gate(TREE).deny('READ', '/tasks/a');
  setPolicy(gate, tier(['/tasks']));
  move(gate, '/tasks', '/todo');
  move(gate, '/todo', '/work/todo');
  const options = { time: gate.time, reason: 'test', keyHashFor: () => '' };
  const plan = (manifest: object, prune = false) =>
    finish(planManifest(gate.state, manifest, { ...options, prune }));
  const TOLD = 'names tree:t/tasks/a, which an operator has moved. Write tree:t/work/todo/a';

  test('is told so, and is refused where it would take a rule off the node', () => {
    expect(plan({ grants: [denyAt('/tasks/a')] }).notes).toContain(`grants[0] ${TOLD}.`);
    expect(() => plan({ grants: [denyAt('/tasks/a')] }, true)).toThrow(`grants[0]: ${TOLD}, or applying`);
    expect(() => plan({ policy: tier(['/tasks']) })).toThrow('policy.tiers[0]: names tree:t/tasks, which');
    const drift = findDrift(gate.state, [{ grants: [denyAt('/tasks/a')] }], {
      time: gate.time,
      isPartial: true,
      asStored: (value) => value,
    });
    expect(finish(drift)).toMatchObject([{ moved: TOLD }]);
  });

  test('applies once it names the new one, with the old one or without', () => {
    expect(plan({ grants: [denyAt('/work/todo/a')], policy: tier(['/work/todo']) }, true)).toEqual({
      steps: [],
      notes: [],
    });
    expect(plan({ policy: tier(['/tasks', '/work/todo']) }).steps).toHaveLength(1);
  });
});
