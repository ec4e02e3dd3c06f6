import { hash, randomBytes } from 'node:crypto';
import { decodeEvent, encodeEvent } from '@docket/events';
import { FrozenJson, SliceJoiner, type Json } from '@docket/json';
import {
  checkStillApproved,
  deserializeState,
  flattenState,
  emptyState,
  evolve,
  inUseIn,
  ErasedShares,
  RetentionSurvey,
  sealedBucketFrom,
  serializeState,
  Spellings,
  spendingOf,
  TextRewriter,
} from '../src';
import { BudgetAccount } from '../src/model/budget-account';
import { BudgetBook, SHARE_LIMITS } from '../src/model/budget-book';
import { numberOf } from '../src/model/decimal';
import { replayedAfterEach, type Conversation } from './conversation';
import { ALL } from './gate';

const start = replayedAfterEach();

const HOUR = 3600;
const DAILY = {
  name: 'daily',
  match: ['tool:refund'],
  sum: 'args.amount',
  max: 1000,
  withinSeconds: 24 * HOUR,
};
const REVIEWED = { name: 'big', match: ['tool:refund'], review: 'always', reviewDeadlineSeconds: 72 * HOUR };

const withBudget = (terms: object = {}, policy: object = {}) =>
  start({ budgets: [{ ...DAILY, ...terms }], ...policy });
const refund = (talk: Conversation, amount: unknown, more: object = {}) =>
  talk.run('refund', { amount, ...more });
const refunds = (talk: Conversation, ...amounts: unknown[]) => amounts.map((amount) => refund(talk, amount));

describe('a budget', () => {
  test('can be reached exactly, in decimal', () => {
    expect(refunds(withBudget({ max: 0.3 }), 0.1, 0.2, 1e-20, 0)).toEqual([
      'APPROVED',
      'APPROVED',
      'BUDGET',
      'APPROVED',
    ]);
  });

  test('says what is used, or gives its own message', () => {
    const talk = withBudget();
    refund(talk, 900);
    expect(talk.decision(talk.ask('refund', { amount: 200 })).reasons).toEqual([
      {
        stage: 'BUDGETS',
        rule: 'daily',
        message: expect.stringContaining('900 of that is used, and this needs 200'),
        values: { max: 1000, used: 900, needed: 200, 'args.amount': 200 },
      },
    ]);
    talk.setPolicy({ budgets: [{ ...DAILY, message: 'Try tomorrow.' }] });
    expect(talk.decision(talk.ask('refund', { amount: 200 })).explanation).toBe('Try tomorrow.');
  });

  test.each([[-1], ['5'], [null], [undefined], [[5]]])('takes the amount %j for an ERROR', (amount) => {
    expect(refund(withBudget(), amount)).toBe('ERROR');
  });

  test('slides', () => {
    const talk = withBudget();
    refund(talk, 600);
    refund(talk.wait(HOUR), 400);
    expect(refund(talk.wait(23 * HOUR - 0.001), 1)).toBe('BUDGET');
    expect(refunds(talk.wait(0.001), 601, 600)).toEqual(['BUDGET', 'APPROVED']);
  });

  test('counts each key apart, however it is spelled, and never a missing one', () => {
    const talk = withBudget({ sum: undefined, max: 1, per: 'args.id' });
    const answers = ['A7', ' a\u200b7', 'B', 7, '7', null].map((id) => refund(talk, 1, { id }));
    expect(answers).toEqual(['APPROVED', 'BUDGET', 'APPROVED', 'APPROVED', 'BUDGET', 'ERROR']);
  });

  test('is narrowed by its condition, and shared by the agents', () => {
    const talk = withBudget({ when: 'args.amount > 10' }).register('other', ['AGENT']);
    talk.grant('ALLOW', 'CALL', 'tool:*', { to: 'other' });
    expect(refunds(talk, 1000, 10)).toEqual(['APPROVED', 'APPROVED']);
    expect(talk.tries('Refund', { amount: 11 }, { agent: 'other' })).toBe('BUDGET');
  });

  test('counts patches, which need no claim', () => {
    const talk = start(
      { budgets: [{ name: 'edits', match: ['tree:t/a'], max: 1, withinSeconds: HOUR }] },
      { a: 0, b: 0 },
    );
    talk.allow(ALL, '').patch(['replace', '/a', 1]);
    talk.wait(HOUR / 2);
    expect([talk.patch(['replace', '/a', 2]).outcome, talk.patch(['replace', '/b', 2]).outcome]).toEqual([
      'BUDGET',
      'APPROVED',
    ]);
  });

  test('counts shadow calls apart, and neither drills nor imports', () => {
    const tiers = [{ name: 'judged', match: ['tool:refund'], monitors: ['rule'] }];
    const talk = withBudget({}, { tiers, ruleMonitors: [{ id: 'rule', expr: 'args.amount > 0' }] });
    for (const standIn of [{ imported: true }, { drill: { truth: 'GOOD' } }])
      talk.record(
        'admin',
        'ProposalSubmitted',
        { agent: 'agent', tool: 'refund', ...standIn },
        { args: { amount: 1000 } },
      );
    expect(refunds(talk.setMode('SHADOW'), 1000, 1)).toEqual(['APPROVED', 'BUDGET']);
    expect(refunds(talk.setMode('ENFORCE'), 1000, 1)).toEqual(['APPROVED', 'BUDGET']);
  });

  test.each([
    [{ max: 1001, when: 'args.amount > 0', withinSeconds: 48 * HOUR, counts: 'succeeded' }, 'BUDGET'],
    [{ match: ['tool:refund', 'tool:credit'] }, 'BUDGET'],
    [{ name: 'other' }, 'APPROVED'],
    [{ sum: 'args.amount + 1.0' }, 'APPROVED'],
    [{ per: 'agent.id' }, 'APPROVED'],
  ])('that is set again with %j then gives %s', (change, answer) => {
    const talk = withBudget();
    refund(talk, 1000);
    expect(refund(talk.setPolicy({ budgets: [{ ...DAILY, ...change }] }), 2)).toBe(answer);
  });
});

describe('a share', () => {
  test('is held from the approval, and comes back once it can no longer be claimed', () => {
    const talk = withBudget();
    const first = talk.ask('refund', { amount: 1000 });
    expect(talk.wait(300).tries('refund', { amount: 1 })).toBe('BUDGET');
    expect(talk.wait(0.001).tries('refund', { amount: 1000 })).toBe('APPROVED');
    expect(() => talk.claim(first)).toThrow('over 5 minutes');
  });

  test('is held for as long as its proposal waits, and its window starts when the call runs', () => {
    const talk = withBudget({}, { tiers: [REVIEWED] });
    const first = talk.ask('refund', { amount: 1000 });
    expect(talk.wait(48 * HOUR).tries('refund', { amount: 1 })).toBe('BUDGET');
    expect(talk.review(first, 'admin')).toBe('APPROVED');
    talk.wait(200).claim(first);
    expect(talk.wait(24 * HOUR - 1).tries('refund', { amount: 1 })).toBe('BUDGET');
    expect(talk.wait(1).tries('refund', { amount: 1000 })).toBe('PENDING');
  });

  test.each<[string, (talk: Conversation, proposal: number) => unknown]>([
    ['refused', (talk, proposal) => talk.review(proposal, 'admin', false)],
    ['withdrawn', (talk, proposal) => talk.record('agent', 'ProposalWithdrawn', { proposal })],
    ['overdue', (talk) => talk.wait(72 * HOUR)],
    ['stopped', (talk) => [talk.order('HALT'), talk.order('LIFT_HALT')]],
  ])('comes back when its proposal is %s', (_, end) => {
    const talk = withBudget({}, { tiers: [REVIEWED] });
    end(talk, talk.ask('refund', { amount: 1000 }));
    expect(talk.tries('refund', { amount: 1000 })).toBe('PENDING');
  });

  test.each([
    [undefined, 'FAILED', 'BUDGET'],
    ['succeeded', 'FAILED', 'APPROVED'],
    ['succeeded', 'UNKNOWN', 'BUDGET'],
    ['succeeded', undefined, 'BUDGET'],
  ])('under counts: %s, with the outcome %s, leaves %s', (counts, outcome, answer) => {
    const talk = withBudget({ counts });
    const first = talk.ask('refund', { amount: 1000 });
    talk.claim(first);
    if (outcome) talk.report(first, undefined, outcome);
    expect(refund(talk.wait(HOUR), 1)).toBe(answer);
  });

  test('does not count against its own claim, nor against the retry of that', () => {
    const talk = withBudget();
    const first = talk.ask('refund', { amount: 1000 });
    talk.claim(first);
    expect(checkStillApproved(talk.state, talk.eventsOf(first), talk.time)).toEqual([]);
  });

  test('goes to the earlier call when the limit is lowered', () => {
    const talk = withBudget();
    const [first, second] = [talk.ask('refund', { amount: 400 }), talk.ask('refund', { amount: 400 })];
    talk.setPolicy({ budgets: [{ ...DAILY, max: 500 }] });
    expect(() => talk.claim(second)).toThrow('The budget daily allows 500');
    expect(talk.claim(first)[0].type).toBe('CallClaimed');
  });

  test('is taken at the claim, or at the review, if its budget is new', () => {
    const talk = start({ tiers: [{ ...REVIEWED, when: 'args.amount == 300' }] });
    const [first, second, waiting] = [600, 600, 300].map((amount) => talk.ask('refund', { amount })) as any;
    talk.setPolicy({ budgets: [DAILY] }).claim(first);
    expect(() => talk.claim(second)).toThrow('600 of that is used');
    expect(talk.review(waiting, 'admin')).toBe('APPROVED');
    expect(refunds(talk, 101, 100)).toEqual(['BUDGET', 'APPROVED']);

    const forged = JSON.parse(JSON.stringify(talk.events));
    const at = forged.findIndex(({ type }: any) => type === 'CallClaimed');
    forged[at].content.shares[0].amount = forged[at + 1].content.shares[0].amount = 0;
    expect(talk.replay(forged.slice(0, at + 2)).divergedInputs).toBe(1);
  });

  test('that a claim takes outside any session replays', () => {
    const talk = start();
    const proposal = talk.ask('refund', { amount: 5 }, { session: undefined });
    talk.setPolicy({ budgets: [DAILY] }).claim(proposal);
    expect(talk.events.at(-1)).toMatchObject({ type: 'BudgetSpent', data: { status: 'CLAIMED' } });
    expect(talk.replay()).toMatchObject({ matched: 1, divergedInputs: 0 });
  });

  test('that left a short window before its claim must be taken again', () => {
    const talk = withBudget({ withinSeconds: 10 });
    const first = talk.ask('refund', { amount: 1000 });
    expect(refund(talk.wait(10), 1000)).toBe('APPROVED');
    expect(() => talk.claim(first)).toThrow('would no longer be approved');
    talk.wait(10).claim(first);
    expect(refund(talk, 1)).toBe('BUDGET');
  });
});

test('what is over a budget falls in its tier, and does not void what was within it', () => {
  const talk = withBudget({ over: 'excess' }, { tiers: [{ name: 'excess', review: 'always' }] });
  const [within, over] = [talk.ask('refund', { amount: 600 }), talk.ask('refund', { amount: 600 })];
  expect([talk.answer(within), talk.answer(over), talk.tries('refund', { amount: 1 })]).toEqual([
    'APPROVED',
    'PENDING',
    'PENDING',
  ]);
  talk.claim(within);
  expect(talk.review(over, 'admin')).toBe('APPROVED');
  expect(talk.claim(over)).toHaveLength(1);
});

test('retention passes over a live window, and what it drops later replays as erased', () => {
  const talk = withBudget({ per: 'args.id' });
  const spend = (amount: number) => refund(talk, amount, { id: 'A' });
  spend(600);
  talk.wait(20 * HOUR);
  expect([spend(500), spend(400)]).toEqual(['BUDGET', 'APPROVED']);
  talk
    .end()
    .wait(5 * HOUR)
    .end('other');

  const survey = new RetentionSurvey(inUseIn(talk.state));
  const cutOff = talk.events.findIndex(({ content }) => content?.args?.amount === 500);
  for (const event of talk.events) survey.feed(event);
  const droppable = survey.finish();
  const spent = talk.events.filter(({ type }) => type === 'BudgetSpent').map(({ position }) => position);
  expect(spent.map((position) => droppable.includes(position))).toEqual([true, false]);

  const left = talk.events.map((event) => {
    if (event.position >= cutOff || !droppable.includes(event.position)) return event;
    const { position, leaf } = encodeEvent('w', event, () => Buffer.alloc(16));
    return decodeEvent({ position, leaf, erasure: { position: 0, contentHash: null } });
  });
  expect(talk.replay(left)).toMatchObject({ diverged: 0, divergedInputs: 0, erased: 3 });
});

describe('an erased key', () => {
  const NAME = 'Quilla Zarn';
  const sealBucket = (bucket: number) => sealedBucketFrom(hash('sha256', `secret ${bucket}`));
  const bucketsIn = (events: any[]) => events.flatMap(({ content }) => content?.shares?.[0].bucket ?? []);

  /** As a server does it: the content is rewritten, and the state folded again. */
  function erase(talk: Conversation) {
    const shares = new ErasedShares({ ...talk.state, sealBucket });
    const rewriter = new TextRewriter(new Spellings([NAME], randomBytes), shares);
    const state = emptyState();
    for (const [index, original] of talk.events.entries()) {
      const { content } = rewriter.rewrite(original, state);
      if (content) talk.events[index] = { ...original, content, erased: 'replaced' };
      evolve(state, talk.events[index]);
    }
    Object.assign(talk.state, state, { sealBucket });
  }

  test.each([NAME, `${NAME} ${'x'.repeat(200)}`])(
    'keeps counting, under no digest that can be guessed (%#)',
    (id) => {
      const talk = withBudget({ per: 'args.id' });
      refund(talk, 700, { id });
      refund(talk.wait(25 * HOUR), 600, { id });
      const [bucket] = bucketsIn(talk.events);
      erase(talk);
      const stored = JSON.stringify(talk.events) + serializeState(talk.state);
      for (const trace of ['Quilla', String(bucket)]) expect(stored).not.toContain(trace);

      expect(refund(talk, 1000, { id: 'another' })).toBe('APPROVED');
      expect([401, 300, 101].map((amount) => refund(talk, amount, { id }))).toEqual([
        'BUDGET',
        'APPROVED',
        'BUDGET',
      ]);
      expect(spendingOf(talk.state, 'daily', false, talk.time).map(({ spent }) => spent)).toEqual([
        1000, 900,
      ]);
      // The two that were erased, and the two denials that rest on them.
      expect(talk.replay()).toMatchObject({ matched: 2, erased: 4, diverged: 0, divergedInputs: 0 });

      erase(talk);
      expect(JSON.stringify(talk.events)).not.toContain(String(bucket));
      expect([101, 100].map((amount) => refund(talk, amount, { id }))).toEqual(['BUDGET', 'APPROVED']);
      expect(refund(talk.wait(24 * HOUR), 1000, { id })).toBe('APPROVED');
    },
  );

  test('puts its excess in a tier, and holds it there', () => {
    const talk = withBudget(
      { per: 'args.id', over: 'excess' },
      { tiers: [{ name: 'excess', review: 'always' }] },
    );
    refund(talk, 600, { id: NAME });
    erase(talk);
    const over = talk.ask('refund', { amount: 600, id: NAME });
    expect([talk.answer(over), talk.review(over, 'admin')]).toEqual(['PENDING', 'APPROVED']);
    talk.claim(over);
    expect(talk.replay()).toMatchObject({ diverged: 0, divergedInputs: 0 });
  });

  test("excuses no approval in a replay, and denies where the server's secret is missing", () => {
    const talk = withBudget({ per: 'args.id' });
    refund(talk, 600, { id: NAME });
    erase(talk);
    const { position } = talk.events[talk.ask('refund', { amount: 900, id: 'another' })];
    const forged = talk.events.map((event) =>
      event.position === position
        ? { ...event, content: { ...event.content, args: { amount: 2000, id: 'another' } } }
        : event,
    );
    expect(talk.replay(forged)).toMatchObject({ diverged: 1 });
    delete talk.state.sealBucket;
    expect(refund(talk, 1, { id: NAME })).toBe('ERROR');
    // No server would have recorded that, so it does not replay.
    talk.events.splice(-2);
  });
});

test('a snapshot holds every share', () => {
  const talk = withBudget(
    { per: 'args.id', counts: 'succeeded' },
    { tiers: [{ ...REVIEWED, when: 'args.amount == 1' }] },
  );
  refund(talk, 0.5, { id: 'A' });
  for (const amount of [1, 20]) talk.ask('refund', { amount, id: 'A' });
  talk.claim(talk.ask('refund', { amount: 300, id: 'B' }));
  const text = serializeState(talk.state);
  expect(serializeState(deserializeState(text))).toBe(text);
  Object.assign(talk.state, deserializeState(text));
  expect([978.6, 978.5].map((amount) => refund(talk, amount, { id: 'A' }))).toEqual(['BUDGET', 'APPROVED']);
});

test('a snapshot keeps the order of the keys, which is not that of their shares', () => {
  const talk = withBudget({ per: 'args.to' });
  talk.run('refund', { amount: 1, to: 'claimed' });
  talk.ask('refund', { amount: 1, to: 'approved' });
  const snapshot = serializeState(talk.state);
  expect(serializeState(deserializeState(snapshot))).toBe(snapshot);
});

test('a state that stays still is written alike, with no copy of its sessions', () => {
  const talk = withBudget({ per: 'args.to' });
  talk.run('refund', { amount: 1, to: 'claimed' });
  const [copied, lazy] = [false, true].map((staysStill) => flattenState(talk.state, staysStill));
  expect(copied!.sessions).toHaveLength(1);
  expect(JSON.stringify(lazy)).toBe(JSON.stringify(copied));
  const joined = new SliceJoiner();
  for (const line of new FrozenJson(lazy as Json).slices()) joined.add(JSON.parse(line));
  expect(joined.value).toEqual(JSON.parse(JSON.stringify(copied)));
});

describe('the memory of a budget', () => {
  const terms = { name: 'b', definition: '', windowMs: 100_000, countsFailures: true };

  test('stays small for a busy key, which is refilled a thousandth of its window late at most', () => {
    const account = new BudgetAccount(terms);
    for (let nowMs = 0; nowMs < 300_000; nowMs += 10) {
      account.dropLapsed(nowMs);
      account.add(nowMs, { bucket: 0, amount: 1 }, nowMs);
      account.move(nowMs, 'running', nowMs);
    }
    expect(account.size).toBeLessThan(2100);
    for (const laterMs of [0, 33, 50_005]) {
      const [exact, total] = [
        Math.ceil((99_990 - laterMs) / 10) - Number(laterMs % 10 !== 0),
        numberOf(account.totalAt(0, 300_000 + laterMs)),
      ];
      expect(total).toBeGreaterThanOrEqual(exact);
      expect(total).toBeLessThanOrEqual(exact + 11);
    }
  });

  test('has no room past its limit until a share lapses', () => {
    const book = new BudgetBook();
    book.setTerms([terms]);
    const time = new Date(0).toISOString();
    for (let proposal = 0; proposal < SHARE_LIMITS.perBudget; proposal++) {
      const data = { proposal, budgets: ['b'], status: 'APPLIED' as const };
      book.spend({ type: 'BudgetSpent', data, content: { shares: [{ bucket: proposal, amount: 1 }] } }, time);
    }
    const hasRoom = (isShadow: boolean, nowMs: number) =>
      book.hasRoomIn(book.accountOf(terms, isShadow)!, isShadow, nowMs);
    expect([hasRoom(false, 0), hasRoom(true, 0), hasRoom(false, terms.windowMs)]).toEqual([
      false,
      true,
      true,
    ]);
  });
});

test.each([
  [{ over: 'bigg' }, 'budgets[0].over: there is no tier bigg. The policy has big'],
  [{ withinSeconds: undefined }, 'budgets[0].withinSeconds: is missing'],
  [{ max: '1000' }, 'budgets[0].max'],
  [{ sum: 'arg.amount' }, 'budgets[0].sum: bad expression: "arg" is unknown'],
  [{ match: ['tool:refund|pay'] }, 'looks like a list'],
  [{ match: ['tree:nowhere'] }, 'there is no tree nowhere'],
  [{ per: ['user', 'args.id'] }, 'put quotes round it'],
  [{ counts: 'success' }, 'must be claimed or succeeded'],
])('a budget with %j is refused', (terms, problem) => {
  expect(() => withBudget(terms, { tiers: [REVIEWED] })).toThrow(problem);
});
