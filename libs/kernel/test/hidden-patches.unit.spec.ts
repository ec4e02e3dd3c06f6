import { isHiddenFrom, submission } from '../src';
import { ALL, LIMITS } from './gate';
import { Tiered } from './tiered';
import { OldGate } from './version-1';

const TREE = {
  people: {
    ann: { name: 'Ann', pay: 1, vip: true },
    bob: { name: 'Bob', pay: 2, vip: false },
    cy: { name: 'Cy' },
  },
  list: [{ pay: 3 }, { name: 'Di' }],
  notes: {},
};

type Step = [op: string, first: string, second?: unknown];

const patchOf = (steps: Step[]) =>
  steps.map(([op, first, second]) =>
    ['move', 'copy'].includes(op) ? { op, from: first, path: second } : { op, path: first, value: second },
  );

function reviewed(tier: object = { review: 'always' }) {
  const gate = new Tiered({ match: ['tree:t'], ...tier }, structuredClone(TREE));
  const submit = (...steps: Step[]) => gate.submit({ tree: 't', patch: patchOf(steps) });
  const isHidden = (proposal: number, reader = 'reviewer') => {
    const [submitted, routed] = gate.eventsOf(proposal);
    return isHiddenFrom(
      gate.state,
      gate.state.principals.get(reader)!,
      submitted,
      gate.time,
      routed.data.clearOf,
    );
  };
  return { gate, submit, isHidden };
}

const PAY = '/people/*/pay';
const VIPS: [string, string] = ['/people/*', 'has(before.vip) && before.vip'];

test.each<[string, string | [string, string], Step[]]>([
  ['a write to the place', PAY, [['replace', '/people/ann/pay', 9]]],
  ['a new key of that name', PAY, [['add', '/people/cy/pay', 9]]],
  ['that key in capitals', PAY, [['add', '/people/cy/PAY', 9]]],
  ['a write beneath it', '/people/ann', [['replace', '/people/ann/name', 'A']]],
  ['a parent that holds it', PAY, [['add', '/people/di', { pay: 9 }]]],
  ['the whole tree', PAY, [['replace', '', { people: { di: { Pay: 9 } } }]]],
  ['a parent that held it', PAY, [['replace', '/people/ann', { name: 'A' }]]],
  ['its removal', PAY, [['remove', '/people/ann']]],
  [
    'a move into it',
    PAY,
    [
      ['add', '/notes/a', { pay: 9 }],
      ['move', '/notes/a', '/people/di'],
    ],
  ],
  [
    'a test of it',
    PAY,
    [
      ['test', '/people/ann/pay', 1],
      ['add', '/notes/a', 1],
    ],
  ],
  [
    'a value that only passes through',
    PAY,
    [
      ['add', '/people/cy/pay', 9],
      ['remove', '/people/cy/pay'],
      ['add', '/notes/a', 1],
    ],
  ],
  ['an insertion that shifts it', '/list/*/pay', [['add', '/list/0', { name: 'E' }]]],
  ['a removal that shifts it', '/list/1', [['remove', '/list/0']]],
  ['an append at its index', '/list/2', [['add', '/list/-', 9]]],
  ['a node whose condition holds', VIPS, [['replace', '/people/ann/name', 'A']]],
  ['a node whose condition comes to hold', VIPS, [['replace', '/people/bob/vip', true]]],
  ['a node whose condition stops holding', VIPS, [['replace', '/people/ann/vip', false]]],
  ['a node whose condition fails', ['/people/*', 'before.vip'], [['replace', '/people/cy/name', 'C']]],
])('a DENY of READ keeps a reviewer from %s', (_, deny, steps) => {
  const { gate, submit, isHidden } = reviewed();
  const [resource, when] = [deny].flat();
  gate.grant('DENY', 'READ', resource!, { to: 'reviewer', when });
  const proposal = submit(...steps);
  expect([gate.outcome(proposal), isHidden(proposal), isHidden(proposal, 'admin')]).toEqual([
    'PENDING',
    true,
    false,
  ]);
  for (const approve of [true, false])
    expect(() => gate.review(proposal, approve)).toThrow('reviewer may not read');
  gate.record('admin', 'ProposalReviewed', { proposal, approve: true }, { reason: 'test' });
  expect(gate.outcome(proposal)).toBe('APPROVED');
});

test.each<[string, string, any[][]]>([
  ['a copy out of it', PAY, [['copy', '/people/ann/pay', '/notes/a']]],
  ['a copy of its parent', PAY, [['copy', '/people', '/notes/a']]],
])('a DENY of READ that comes while it waits hides %s, which is then denied', (_, resource, steps) => {
  const { gate, submit, isHidden } = reviewed();
  const proposal = submit(...steps);
  gate.grant('DENY', 'READ', resource, { to: 'reviewer' });
  expect([isHidden(proposal), isHidden(proposal, 'admin')]).toEqual([true, false]);
  gate.record('admin', 'ProposalReviewed', { proposal, approve: true }, { reason: 'test' });
  expect(gate.outcome(proposal)).toBe('FORBIDDEN');
});

test.each<[string, string | [string, string], Step[]]>([
  ['a sibling', PAY, [['replace', '/people/ann/name', 'A']]],
  ['a parent without it', PAY, [['add', '/people/di', { name: 'Di' }]]],
  ['a copy of a parent without it', PAY, [['copy', '/people/cy', '/notes/a']]],
  ['an append elsewhere', '/list/0', [['add', '/list/-', 9]]],
  ['a node whose condition is false', VIPS, [['replace', '/people/bob/pay', 9]]],
])('it leaves them %s, before the decision and after', (_, deny, steps) => {
  const { gate, submit, isHidden } = reviewed();
  const [resource, when] = [deny].flat();
  gate.grant('DENY', 'READ', resource!, { to: 'reviewer', when });
  const proposal = submit(...steps);
  expect([gate.review(proposal), isHidden(proposal)]).toEqual(['APPROVED', false]);
});

test("it follows the reader's groups and grants as they are now, and the tree while the patch waits", () => {
  const { gate, submit, isHidden } = reviewed();
  const [decided, waiting] = [
    submit(['replace', '/people/ann/pay', 9]),
    submit(['replace', '/people/bob/name', 'B']),
  ];
  gate.review(decided);
  gate.register('outsider', ['REVIEWER'], ['outside']);
  gate.grant('DENY', 'READ', PAY, {
    to: 'group:outside',
    expiresAt: new Date(gate.timeMs + 1000).toISOString(),
  });
  gate.grant('DENY', 'REPLACE', '', { to: 'reviewer' });
  expect([isHidden(decided, 'outsider'), isHidden(decided)]).toEqual([true, false]);
  gate.timeMs += 1000;
  expect(isHidden(decided, 'outsider')).toBe(false);

  gate.grant('DENY', 'READ', VIPS[0], { to: 'reviewer', when: VIPS[1] });
  expect(isHidden(waiting)).toBe(false);
  const proposal = submit(['replace', '/people/bob/vip', true]);
  gate.record('admin', 'ProposalReviewed', { proposal, approve: true }, { reason: 'test' });
  expect(isHidden(waiting)).toBe(true);
});

test('a patch that cannot be read is hidden from anyone with a DENY in its tree', () => {
  const { gate, isHidden } = reviewed();
  gate.grant('DENY', 'READ', PAY, { to: 'reviewer' });
  const proposal = gate.submit({ tree: 't', patch: [{ op: 'set', path: '/people/ann/pay', value: 9 }] });
  expect([gate.outcome(proposal), isHidden(proposal), isHidden(proposal, 'a')]).toEqual([
    'MALFORMED',
    true,
    false,
  ]);
});

test('a monitor under a DENY of READ is not asked, and its approval is never assumed', () => {
  const { gate, submit } = reviewed({ monitors: ['a', 'b', 'c'], rule: { atLeast: 2 } });
  gate.grant('DENY', 'READ', PAY, { to: 'a' });
  const first = submit(['replace', '/people/ann/pay', 9]);
  expect(gate.eventsOf(first)[1].data.invited).toEqual(['b', 'c']);
  expect(() => gate.judge(first, 'a')).toThrow('not open to a judgment');
  expect(gate.judge(first, 'b')).toBe('PENDING');

  gate.grant('DENY', 'READ', PAY, { to: 'c' });
  expect(() => gate.judge(first, 'c')).toThrow('c may not read');
  expect(gate.decision(submit(['replace', '/people/bob/pay', 9]))).toMatchObject({
    data: { code: 'MONITORS' },
    content: { explanation: expect.stringContaining('Cannot approve: a, c.') },
  });
});

test('a DENY of READ for someone who reads everything is refused, since it would hide nothing', () => {
  const gate = new Tiered().register('auditor', ['AUDITOR']);
  for (const to of ['admin', 'auditor'])
    expect(() => gate.grant('DENY', 'READ', '/x', { to })).toThrow('would hide nothing');
  gate.grant('DENY', ALL, '/x', { to: 'admin' });
});

test("version 1's judgments and reviews under such a DENY replay as they were given, and are refused from then on", () => {
  const gate = new OldGate(structuredClone(TREE));
  gate.register('reviewer', ['REVIEWER']).register('monitor', ['MONITOR']).allow(ALL, '');
  for (const to of ['reviewer', 'monitor', 'admin']) gate.grant('DENY', 'READ', PAY, { to });
  const tiers = [{ name: 'all', match: ['tree:t'], monitors: ['monitor'], review: 'always' }];
  gate.record('admin', 'PolicySet', { document: { tiers } }, { reason: 'test' });
  const judged = (name: string) => {
    const patch = patchOf([['replace', `/people/${name}/pay`, 9]]);
    const { data, content } = submission('agent', { tree: 't', patch }, undefined, LIMITS);
    const [{ position: proposal }] = gate.record('agent', 'ProposalSubmitted', data, content);
    gate.record('monitor', 'JudgmentGiven', { proposal, verdict: 'OK', leafHash: '0'.repeat(64) });
    return proposal;
  };
  const review = (proposal: number) =>
    gate.record('reviewer', 'ProposalReviewed', { proposal, approve: true }, { reason: 'test' });
  const [before, after] = [judged('ann'), judged('bob')];
  review(before);
  gate.upgrade();
  expect(() => review(after)).toThrow('may not read');
  expect(gate.replay()).toMatchObject({ decisions: 1, matched: 1, divergedInputs: 0 });
});
