import { reasonsOf } from '@docket/events';
import { card } from '@test/aap';
import { cardSetting, emptyState, Replayer } from '../src';
import { ALL, Gate } from './gate';
import { MAJORITY, Tiered } from './tiered';

const isDecision = ({ type }: any) => type === 'ProposalDecided';
const lastDecision = ({ events }: Gate) => events.findLast(isDecision);
const lastOf = (gate: Gate, type: string) =>
  String(gate.events.findLast((each) => each.type === type).position);

function replay(events: any[], whatIf?: object) {
  const replayer = new Replayer(emptyState(), whatIf);
  for (const event of events) replayer.feed(event);
  replayer.finish();
  return { ...replayer.tally, differences: replayer.differences };
}

/** As the releases before reasons recorded it. */
function withoutReason(event: any) {
  if (!isDecision(event) || !event.content) return event;
  const { explanation, detail } = event.content;
  return {
    ...event,
    data: { ...event.data, stage: undefined, rule: undefined },
    content: { explanation, detail },
  };
}

const BOOKS = { invoices: { a: { amount: 1 } }, x: 1 };
const reviewed = (gate: Tiered) => gate.tier({ review: 'always', reviewDeadlineSeconds: 5 }).submit();

/** Each gives the stage, the rule and the path that it expects. */
const DENIALS: Record<string, (gate: Tiered) => (string | undefined)[]> = {
  'a halt': (gate) => (gate.order('HALT'), gate.call('pay'), ['STANDING']),
  'a stop while it waits': (gate) => (reviewed(gate), gate.order('SUSPEND', 'agent'), ['STANDING']),
  'a malformed patch': (gate) => (gate.propose({ tree: 't', patch: 1 }), ['SHAPE']),
  'a card'(gate) {
    const { data, content } = cardSetting('agent', card(), 'test');
    gate.record('admin', 'CardSet', data, content);
    gate.call('unlisted');
    return ['CARD', lastOf(gate, 'CardSet')];
  },
  'a DENY of a tool': (gate) => (
    gate.deny('CALL', 'tool:p*').call('pay'),
    ['GRANTS', lastOf(gate, 'GrantIssued')]
  ),
  'a condition that fails'(gate) {
    gate.deny('CALL', 'tool:pay', 'args.missing > 1').call('pay');
    return ['GRANTS', lastOf(gate, 'GrantIssued')];
  },
  'a DENY of a place'(gate) {
    gate.deny('REPLACE', '/invoices/*/amount').patch(['replace', '/invoices/a', { amount: 2 }]);
    return ['GRANTS', lastOf(gate, 'GrantIssued'), '/invoices/a/amount'];
  },
  'a missing source': (gate) => (gate.patch(['copy', '/gone', '/y']), ['PATCH', undefined, '/gone']),
  'a schema'(gate) {
    gate.policy({ schemas: { '/invoices/*': { properties: { amount: { type: 'number' } } } } });
    gate.patch(['add', '/invoices/b~1c', { amount: 'x' }]);
    return ['SCHEMAS', '/invoices/*', '/invoices/b~1c/amount'];
  },
  'an invariant'(gate) {
    gate
      .policy({ invariants: [{ name: 'grows', at: '/x', expr: 'after > before' }] })
      .patch(['replace', '/x', 0]);
    return ['INVARIANTS', 'grows', '/x'];
  },
  'monitors that object': (gate) => (
    gate.judge(gate.tier(MAJORITY).submit(), '!a', '!b'),
    ['MONITORS', 'risky']
  ),
  'silent monitors': (gate) => (gate.tier(MAJORITY).submit(), gate.wait(60), ['MONITORS', 'risky']),
  'a rule monitor that fails'(gate) {
    gate.tier({ monitors: ['small'] }, { ruleMonitors: [{ id: 'small', expr: 'args.n < 5' }] }).submit();
    return ['MONITORS', 'small'];
  },
  'a reviewer': (gate) => (gate.review(reviewed(gate), false), ['REVIEW']),
  'no review in time': (gate) => (reviewed(gate), gate.wait(60), ['REVIEW']),
  'a withdrawal': (gate) => (gate.withdraw(reviewed(gate)), ['WITHDRAWAL']),
  'a DENY that came while it waited'(gate) {
    const id = reviewed(gate);
    gate.deny('CALL', 'tool:pay').review(id);
    return ['GRANTS', lastOf(gate, 'GrantIssued')];
  },
  'a change while it waited'(gate) {
    gate.tier({ review: 'always' });
    const [first, second] = [gate.write('/x', 2), gate.write('/x', 2)];
    gate.review(first);
    gate.review(second);
    return ['FRESHNESS'];
  },
  'a shadow call'(gate) {
    gate.deny('CALL', 'tool:pay').setMode('SHADOW').call('pay');
    return ['GRANTS', lastOf(gate, 'GrantIssued')];
  },
};

test.each(Object.entries(DENIALS))(
  '%s gives its reason, and its stage where none was recorded',
  (_, deny) => {
    const gate = new Tiered(undefined, BOOKS);
    const [stage, rule, path] = deny(gate);
    const decided = lastDecision(gate);
    expect(reasonsOf(decided, 'proposer')).toEqual([
      { stage, rule, path, message: decided.content.explanation },
    ]);

    const earlier = gate.events.map(withoutReason);
    expect(reasonsOf(earlier.findLast(isDecision), 'proposer', gate.eventsOf(decided.data.proposal))).toEqual(
      [{ stage, rule: stage === 'MONITORS' ? undefined : rule, message: decided.content.explanation }],
    );
    for (const events of [gate.events, earlier])
      expect(replay(events)).toMatchObject({ diverged: 0, divergedInputs: 0, erased: 0 });
  },
);

test('an approval has no reason, and a stale version and a stricter tier have their own', () => {
  const gate = new Tiered(MAJORITY);
  gate.call('other');
  expect(reasonsOf(lastDecision(gate), 'full')).toEqual([]);
  expect(gate.propose({ tree: 't', patch: [], baseVersion: 1 }).stage).toBe('FRESHNESS');
  const id = gate.submit();
  gate.tier({ ...MAJORITY, review: 'always' }).judge(id, 'a', 'b');
  expect(gate.decision(id).data).toMatchObject({ code: 'CONFLICT', stage: 'TIERS', rule: 'risky' });
});

test('the proposer is told who objected, and an operator how the count stood', () => {
  const gate = new Tiered(undefined, BOOKS);
  DENIALS['monitors that object']!(gate);
  expect(lastDecision(gate).content).toMatchObject({
    explanation: 'In the tier risky, monitors objected: a, b.',
    detail: expect.stringContaining('can no longer be met'),
  });
});

test.each([
  ['args.n < 5', 'failed (field not found: n),'],
  ['trees.t.hiddenKey < 5', 'failed,'],
])('the proposer is told of the rule monitor %s that it %s', (expr, words) => {
  const gate = new Tiered(undefined, BOOKS);
  gate.tier({ monitors: ['small'] }, { ruleMonitors: [{ id: 'small', expr }] }).submit();
  expect(lastDecision(gate).content.explanation).toContain(words);
});

test('an ALLOW whose condition does not hold is named, but not to a reader who gets no explanation', () => {
  const gate = new Gate({ n: 1 }).allow(ALL, '/n', 'after < 5');
  gate.patch(['replace', '/n', 9]);
  expect(reasonsOf(lastDecision(gate), 'proposer')).toMatchObject([
    { rule: lastOf(gate, 'GrantIssued'), path: '/n' },
  ]);
  expect(reasonsOf(lastDecision(gate), 'none')).toEqual([{ stage: 'GRANTS' }]);
});

test.each<[string, object, any[]]>([
  ['a grant', {}, ['replace', '/vault', {}]],
  [
    'a schema',
    { schemas: { '/vault': { additionalProperties: { type: 'number' } } } },
    ['add', '/vault/x', 1],
  ],
])('the path of %s leaves out a hidden key, but for those who read everything', (_, rules, operation) => {
  const gate = new Gate({ vault: { hiddenKey: 'hiddenValue' } }).allow('ADD REPLACE', '/vault').policy(rules);
  gate.patch(operation);
  const decided = lastDecision(gate);
  expect(reasonsOf(decided, 'proposer')).toMatchObject([{ path: '/vault' }]);
  expect(JSON.stringify([decided.data, reasonsOf(decided, 'proposer')])).not.toMatch('hidden');
  expect(reasonsOf(decided, 'full')).toMatchObject([
    { path: '/vault/hiddenKey', message: decided.content.detail },
  ]);
});

test.each<[object, object]>([
  [{ stage: 'GRANTS' }, {}],
  [{ rule: 'other' }, {}],
  [{ rule: undefined }, {}],
  [{}, { path: '/y' }],
  [{}, { path: undefined }],
  [{}, { fullPath: '/x/y' }],
  [{ stage: undefined, rule: undefined }, { path: '/y' }],
])('replay catches a reason forged with %j and %j', (data, content) => {
  const gate = new Tiered(undefined, BOOKS);
  DENIALS['an invariant']!(gate);
  Object.assign(lastDecision(gate).data, data);
  Object.assign(lastDecision(gate).content, content);
  expect(replay(gate.events)).toMatchObject({
    diverged: 1,
    differences: [{ reasons: [{ stage: 'INVARIANTS', rule: 'grows', path: '/x' }] }],
  });
});

test('a what-if gives the reason for each flip', () => {
  const gate = new Tiered();
  gate.write('/x', 2);
  const addGrants = [{ to: 'agent', effect: 'DENY', access: ['REPLACE'], resource: 'tree:t/x' }];
  expect(replay(gate.events, { addGrants }).differences).toMatchObject([
    { reasons: [{ stage: 'GRANTS', rule: '-1', path: '/x' }] },
  ]);
});

test('a refused policy lists each place apart from its words', () => {
  const issuesOf = (document: object) => {
    try {
      return new Tiered().document(document);
    } catch (error: any) {
      return error.issues;
    }
  };
  expect(issuesOf({ tiers: [{ match: ['tool:a'], typo: 1 }] })).toEqual([
    { path: ['tiers', 0, 'name'], message: 'is missing' },
    { path: ['tiers', 0, 'typo'], message: 'unknown field' },
  ]);
  expect(
    issuesOf({ tiers: [{ name: 'a', match: ['tool:x'], monitors: ['a'], rule: { atLeast: 0 } }] }),
  ).toEqual([{ path: ['tiers', 0, 'rule', 'atLeast'], message: 'must be 1 or more' }]);
  expect(issuesOf({ trees: { t: { schemas: { '/a: b; c': { typo: 1 } } } } })).toMatchObject([
    { path: ['trees', 't', 'schemas', '/a: b; c'] },
  ]);
});
