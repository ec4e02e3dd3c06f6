import { card } from '@test/aap';
import { cardSetting } from '../src/rules/cards/card';
import { replayedAfterEach, type Conversation } from './conversation';

const start = replayedAfterEach();

const TIER = { name: 'refunds', match: ['tool:refund'] };
const TWO_LEADS = { review: 'always', reviewers: { from: 'group:leads', count: 2 } };

function withTiers(...tiers: object[]) {
  const talk = start().register('clerk', ['REVIEWER']).register('judge', ['MONITOR']);
  for (const lead of ['ann', 'bob', 'cy']) talk.register(lead, ['REVIEWER'], ['leads']);
  return talk.setPolicy({ tiers: tiers.map((tier) => ({ ...TIER, ...tier })) });
}

const counted = ({ events }: Conversation) =>
  events.filter(({ type }) => type === 'LabelCounted').map(({ data }) => data.truth);

describe('a tier with a condition', () => {
  test('takes what meets it, and denies where it fails', () => {
    const talk = withTiers({ when: 'args.amount >= 100', review: 'always' });
    expect([99, 100].map((amount) => talk.tries('refund', { amount }))).toEqual(['APPROVED', 'PENDING']);
    expect(talk.decision(talk.ask('refund'))).toMatchObject({
      code: 'ERROR',
      reasons: [
        {
          stage: 'TIERS',
          rule: 'refunds',
          message: expect.stringContaining('The "when" of the tier refunds failed'),
        },
      ],
    });
  });

  test('does not stand for the person whom a card asks for, unless it takes the call', () => {
    const talk = withTiers({ when: 'args.amount >= 100', review: 'always' });
    const triggers = [{ condition: 'amount > 10', action: 'escalate', reason: 'large' }];
    const document = card({ bounded_actions: ['refund'], escalation_triggers: triggers });
    talk.send('admin', cardSetting('agent', document, 'test'));
    expect([5, 50, 500].map((amount) => talk.tries('refund', { amount }))).toEqual([
      'APPROVED',
      'FORBIDDEN',
      'PENDING',
    ]);
  });

  test('starts its maturity again when the condition changes', () => {
    const tier = { ...TIER, when: 'args.amount >= 100', review: 'untilMature' };
    const talk = withTiers(tier);
    talk.review(talk.ask('refund', { amount: 100 }), 'clerk');
    expect(talk.setPolicy({ tiers: [tier] }).state.maturity.track('agent', 'refunds').labels).toBe(1);
    talk.setPolicy({ tiers: [{ ...tier, when: 'args.amount >= 10' }] });
    expect(talk.state.maturity.track('agent', 'refunds').labels).toBe(0);
  });
});

describe('a confirmation that is left to the host', () => {
  const delegate = (talk: Conversation, proposal: number, actor = 'agent') => {
    talk.record(actor, 'ConfirmationDelegated', { proposal });
    return talk.answer(proposal);
  };

  test('comes last, approves, and is not the yes, which only the outcome can hold', () => {
    const talk = withTiers({ confirm: true, review: 'always' });
    const id = talk.ask('refund');
    expect(() => delegate(talk, id)).toThrow('still waits for its monitors or its review');
    talk.review(id, 'clerk');
    expect(() => delegate(talk, id, 'admin')).toThrow("proposer's key");
    expect(delegate(talk, id)).toBe('APPROVED');
    const { delegation, confirmation } = talk.decision(id);
    expect([delegation, confirmation]).toEqual([
      talk.eventsOf(id).find(({ type }) => type === 'ConfirmationDelegated')!.position,
      undefined,
    ]);
    expect(() => talk.confirm(id)).toThrow('not pending');
    talk.claim(id);
    expect(() => talk.report(id, undefined, 'SUCCEEDED', false)).toThrow('its outcome is FAILED');
    expect(talk.report(id, undefined, 'SUCCEEDED', true)[0].data).toMatchObject({ confirmed: true });
  });

  test('needs a call that waits for its user, and so does an answer in an outcome', () => {
    const talk = withTiers({ confirm: true, review: 'always' });
    const confirmed = talk.ask('refund');
    talk.confirm(confirmed);
    expect(() => delegate(talk, confirmed)).toThrow('does not wait for its user');
    talk.review(confirmed, 'clerk');
    talk.claim(confirmed);
    expect(() => talk.report(confirmed, undefined, 'SUCCEEDED', true)).toThrow('No host was told to ask');
  });

  test('is denied if the rules have become stricter', () => {
    const talk = withTiers({ confirm: true });
    const id = talk.ask('refund');
    talk.setPolicy({ tiers: [{ ...TIER, confirm: true, review: 'always' }] });
    expect(delegate(talk, id)).toBe('CONFLICT');
    expect(talk.decision(id).delegation).toBeUndefined();
  });
});

describe('confirmation', () => {
  test("waits for the agent's key, and for no other", () => {
    const talk = withTiers({ confirm: true }).register('other', ['AGENT']);
    const id = talk.ask('refund');
    expect(() => talk.claim(id)).toThrow('still pending');
    for (const actor of ['admin', 'other'])
      expect(() => talk.confirm(id, true, actor)).toThrow("proposer's key");
    expect(() => talk.review(id, 'clerk')).toThrow('has not been put to review');
    expect(talk.confirm(id)).toBe('APPROVED');
    expect(talk.decision(id).confirmation).toBe(talk.state.size - 2);
    expect(talk.claim(id)).toHaveLength(1);
    expect(talk.tries('refund')).toBe('PENDING');
  });

  test('that is refused, or never comes, denies and is no label', () => {
    const talk = withTiers({ confirm: true, review: 'untilMature', reviewDeadlineSeconds: 60 });
    const [refused, behind] = [talk.ask('refund'), talk.ask('refund')];
    talk.review(behind, 'clerk');
    expect(counted(talk)).toEqual([]);
    talk.confirm(refused, false);
    expect(talk.decision(refused)).toMatchObject({ code: 'REVIEW', stage: 'CONFIRMATION' });
    expect(counted(talk)).toEqual(['GOOD']);
    expect(talk.wait(60).decision(behind)).toMatchObject({ code: 'DEADLINE', stage: 'CONFIRMATION' });
    expect(counted(talk)).toEqual(['GOOD']);
  });

  test.each(['confirm judge review', 'judge confirm review', 'judge review confirm'])(
    'replaces nobody: %s',
    (order) => {
      const talk = withTiers({ confirm: true, review: 'always', monitors: ['judge'] });
      const proposal = talk.ask('refund');
      const steps: any = {
        confirm: () => talk.confirm(proposal),
        review: () => talk.review(proposal, 'clerk'),
        judge: () =>
          talk.record('judge', 'JudgmentGiven', { proposal, verdict: 'OK', leafHash: '0'.repeat(64) }),
      };
      const answers = order.split(' ').map((step) => [steps[step](), talk.answer(proposal)][1]);
      expect(answers).toEqual(['PENDING', 'PENDING', 'APPROVED']);
    },
  );

  test('outlasts the deadline of a monitor that was not needed', () => {
    const talk = withTiers().setPolicy({
      ruleMonitors: [{ id: 'rule', expr: 'tool == "refund"' }],
      tiers: [{ ...TIER, confirm: true, monitors: ['rule', 'judge'], rule: { atLeast: 1 } }],
    });
    const id = talk.ask('refund');
    const size = talk.state.size;
    expect(talk.wait(3600).state.size).toBe(size);
    expect(talk.confirm(id)).toBe('APPROVED');
  });

  test('that the policy asks for later stops what was approved without it', () => {
    const talk = withTiers();
    const id = talk.ask('refund');
    expect(() => talk.setPolicy({ tiers: [{ ...TIER, confirm: true }] }).claim(id)).toThrow('now asks more');
  });

  test('does not revive the approval of a reviewer who was stopped meanwhile', () => {
    const talk = withTiers({ confirm: true, review: 'always' });
    const id = talk.ask('refund');
    talk.review(id, 'clerk');
    talk.order('SUSPEND', 'clerk');
    expect(talk.confirm(id)).toBe('CONFLICT');
  });

  test('is not awaited in shadow mode', () => {
    const talk = withTiers({ confirm: true }).setMode('SHADOW');
    expect(talk.decision(talk.ask('refund'))).toMatchObject({ status: 'APPROVED', wouldWait: true });
  });
});

describe('named reviewers', () => {
  test('must be that many different people of the group', () => {
    const talk = withTiers(TWO_LEADS);
    const id = talk.ask('refund');
    for (const outsider of ['clerk', 'admin'])
      expect(() => talk.review(id, outsider)).toThrow('is for group:leads');
    expect(talk.review(id, 'ann')).toBe('PENDING');
    expect(() => talk.review(id, 'ann')).toThrow('already approved');
    expect(talk.review(id, 'bob')).toBe('APPROVED');
    expect(talk.claim(id)).toHaveLength(1);
  });

  test('give one label between them, and one rejection denies', () => {
    const talk = withTiers({ ...TWO_LEADS, review: 'untilMature', message: 'A lead said no.' });
    const [first, second] = [talk.ask('refund'), talk.ask('refund')];
    talk.review(first, 'ann');
    expect(counted(talk)).toEqual([]);
    expect(talk.review(first, 'bob', false)).toBe('REVIEW');
    expect(talk.decision(first).explanation).toBe('A lead said no.');
    for (const lead of ['ann', 'bob']) talk.review(second, lead);
    expect(counted(talk)).toEqual(['BAD', 'GOOD']);
  });

  test('are needed beside any reviewer, where two tiers ask', () => {
    const talk = withTiers(
      { review: 'always' },
      { name: 'large', review: 'always', reviewers: { from: ['ann'] } },
    );
    const id = talk.ask('refund');
    expect([talk.review(id, 'clerk'), talk.review(id, 'ann')]).toEqual(['PENDING', 'APPROVED']);
  });

  test.each<[string, (talk: Conversation) => unknown]>([
    ['is suspended', (talk) => talk.order('SUSPEND', 'ann')],
    [
      'leaves the group',
      (talk) =>
        talk.record('admin', 'PrincipalUpdated', { principal: 'ann', groups: [] }, { reason: 'test' }),
    ],
  ])('lose the approval of one who %s', (_, change) => {
    const talk = withTiers(TWO_LEADS);
    const [waiting, approved] = [talk.ask('refund'), talk.ask('refund')];
    for (const [id, lead] of [
      [waiting, 'ann'],
      [approved, 'ann'],
      [approved, 'bob'],
    ] as const)
      talk.review(id, lead);
    change(talk);
    expect([talk.review(waiting, 'bob'), talk.review(waiting, 'cy')]).toEqual(['PENDING', 'APPROVED']);
    expect(() => talk.claim(approved)).toThrow('would no longer be approved');
  });

  test('that the policy asks for meanwhile are not replaced by one reviewer', () => {
    const talk = withTiers({ review: 'always' });
    const id = talk.ask('refund');
    expect(talk.setPolicy({ tiers: [{ ...TIER, ...TWO_LEADS }] }).review(id, 'ann')).toBe('CONFLICT');
  });

  test('are refused where a group lacks its prefix', () => {
    expect(() => withTiers({ review: 'always', reviewers: { from: 'leads' } })).toThrow(
      'For a group, write group:leads',
    );
  });

  test('are refused in a tier that reviews nothing', () => {
    expect(() => withTiers({ reviewers: { count: 2 } })).toThrow('Add "review: always"');
  });
});

describe('rule monitors', () => {
  const judged = () =>
    withTiers().setPolicy({
      ruleMonitors: [
        { id: 'small', expr: 'args.amount < 100', message: 'Refunds stay under 100.' },
        { id: 'reasoned', expr: 'has(args.why)' },
      ],
      tiers: [{ ...TIER, monitors: ['small', 'reasoned'] }],
    });

  test('each give a reason in their own words', () => {
    const talk = judged();
    expect(talk.decision(talk.ask('refund', { amount: 200 }))).toMatchObject({
      explanation: 'Refunds stay under 100. It breaks the rule reasoned.',
      reasons: [
        { rule: 'small', message: 'Refunds stay under 100.', values: { 'args.amount': 200 } },
        { rule: 'reasoned' },
      ],
    });
  });

  test('say that they failed, and not BAD', () => {
    const talk = judged();
    const id = talk.ask('refund', { why: 'late' });
    expect(talk.decision(id)).toMatchObject({
      code: 'ERROR',
      explanation: expect.stringContaining('small failed'),
    });
    expect(talk.eventsOf(id).flatMap(({ data }) => data.verdict ?? [])).toEqual(['ERROR', 'OK']);
  });
});
