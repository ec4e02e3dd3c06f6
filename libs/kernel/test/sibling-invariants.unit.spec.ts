import { ALL, Gate } from './gate';
import { Tiered } from './tiered';
import { OldGate } from './version-1';

const TREE = {
  limit: 5,
  users: { ann: { active: true }, bob: { active: true } },
  names: ['ann', 'bob'],
  tasks: { a: { owner: 'ann', cost: 3, rank: 0 } },
  notes: '',
};
const rules = (expr: string, at = '/tasks/*') => ({ invariants: [{ name: 'rule', at, expr }] });
const under = (expr: string, at?: string) => new Gate(TREE).allow(ALL, '').policy(rules(expr, at));

test('an invariant sees the tree as the whole patch leaves it', () => {
  const gate = under('after.cost <= tree.limit');
  expect(gate.patch(['replace', '/tasks/a/cost', 6]).outcome).toBe('INVARIANT');
  expect(gate.patch(['replace', '/tasks/a/cost', 6], ['replace', '/limit', 6]).outcome).toBe('APPROVED');
});

test.each<[string, any[]]>([
  ['after.cost <= tree.limit', ['replace', '/limit', 2]],
  ['after.cost <= tree["limit"]', ['replace', '', { ...TREE, limit: 2 }]],
  ['has(tree.limit)', ['move', '/limit', '/was']],
  ['"limit" in tree', ['remove', '/limit']],
  ['after.cost <= tree["li" + "mit"]', ['replace', '/limit', 2]],
  ['cel.bind(t, tree, after.cost <= t.limit)', ['replace', '/limit', 2]],
  ['[tree][0].limit > 2', ['replace', '/limit', 2]],
  ['(after.cost > 1 ? tree : after).limit > 2', ['replace', '/limit', 2]],
  ['size(tree) == 5', ['add', '/more', 1]],
  ['after.owner in tree.users', ['remove', '/users/ann']],
  ['after.owner in tree.users', ['replace', '/users', []]],
  ['after.owner in tree.names', ['replace', '/names/0', 'eve']],
  ['"ann" in tree.names', ['replace', '/names/0', 'eve']],
  ['tree.users[after.owner].active', ['replace', '/users/ann/active', false]],
  ['tree.users[tree.names[1]].active', ['replace', '/users/bob/active', false]],
  ['tree.names[int(after.rank)] == "ann"', ['add', '/names/0', 'eve']],
  ['tree.names[1] == "bob"', ['add', '/names/0', 'eve']],
  ['tree.users.all(id, user, user.active)', ['replace', '/users/bob/active', false]],
  ['tree.names.all(after, tree.users[after].active)', ['replace', '/users/bob/active', false]],
])('%s is not dodged by %j', (expr, operation) => {
  const gate = under(expr);
  expect(gate.patch(['replace', '/tasks/a/cost', 4]).outcome).toBe('APPROVED');
  expect(gate.patch(operation)).toMatchObject({ outcome: 'INVARIANT', invariant: 'rule' });
});

test('a node is not checked for a change to what it does not read', () => {
  const broken = { ...TREE, users: { ...TREE.users, ann: { active: false } } };
  const gate = new Gate(broken).allow(ALL, '').policy(rules('tree.users[after.owner].active'));
  const outcomes = [
    ['replace', '/notes', 'x'],
    ['replace', '/users/bob/active', false],
    ['add', '/users/ann/name', 'Ann'],
  ].map((operation) => gate.patch(operation).outcome);
  expect(outcomes).toEqual(['APPROVED', 'APPROVED', 'APPROVED']);
  expect(gate.patch(['remove', '/users/ann']).outcome).toBe('ERROR');
});

test('it is held against the tree as it is when a waiting patch commits', () => {
  const gate = new Tiered(undefined, { x: 1, y: 5 });
  gate.tier({ review: 'always' }, { trees: { t: rules('after <= tree.y', '/x') } });
  const waiting = gate.write('/x', 5);
  expect(gate.outcome(gate.write('/y', 2))).toBe('APPROVED');
  expect(gate.review(waiting)).toBe('INVARIANT');
});

test('past the limit on steps the patch is denied', () => {
  const gate = new Gate({ limit: 1, rows: Array(2000).fill(0) }).allow(ALL, '');
  gate.policy(rules('tree.rows.all(row, row <= tree.limit)', '/rows/*'));
  expect(gate.patch(['replace', '/limit', 2])).toMatchObject({ outcome: 'ERROR', stage: 'INVARIANTS' });
});

test('a denial tells nothing of what the proposer may not read', () => {
  const tree = { limit: 5, secret: 'MK_value', tasks: { MK_key: { cost: 3 } } };
  const told = (expr: string) => {
    const gate = new Gate(tree).allow(ALL, '/limit').policy(rules(expr));
    const { outcome, explanation, path, detail } = gate.patch(['replace', '/limit', 2]);
    expect(`${explanation} ${path}`).not.toContain('MK_');
    return [outcome, detail];
  };
  expect(told('after.cost <= tree.limit')).toEqual(['INVARIANT', expect.stringContaining('MK_key')]);
  expect(told('tree[tree.secret] < tree.limit')).toEqual(['ERROR', expect.stringContaining('MK_value')]);

  const own = new Gate(tree).allow(ALL, '/limit').policy(rules('tree[tree.secret] < after', '/limit'));
  expect(own.patch(['replace', '/limit', 2]).explanation).not.toContain('MK_');
});

test('overwriting a hidden value does not tell whether the guess was right', () => {
  const gate = new Gate({ pin: 7, n: 9 }).allow('REPLACE', '/pin').policy(rules('after < tree.pin', '/n'));
  expect([7, 8].map((guess) => gate.patch(['replace', '/pin', guess]).outcome)).toEqual([
    'INVARIANT',
    'INVARIANT',
  ]);
});

test('only an invariant has it, and it is no name there', () => {
  expect(() => under('tree == "t"')).toThrow('tree is the whole tree after the patch, and not its name');
  expect(() => new Gate().allow(ALL, '', 'tree.limit > 1')).toThrow('"tree" is unknown');
});

test('a stored invariant whose loop names a variable tree means what it did', () => {
  const gate = new OldGate({ woods: ['oak'], n: 1 });
  gate.allow(ALL, '').policy(rules('after.all(tree, tree == "elm")', '/woods'));
  expect(gate.upgrade().patch(['replace', '/n', 2]).outcome).toBe('APPROVED');
  expect(gate.patch(['add', '/woods/-', 'elm']).outcome).toBe('INVARIANT');
  expect(gate.patch(['replace', '/woods/0', 'elm']).outcome).toBe('APPROVED');
});
