import { Refusal } from '@docket/events';
import { seededNumbers } from '@docket/stats';
import { deserializeState, emptyState, evolve, readWhatIfRules, Replayer, serializeState } from '../src';
import { MAJORITY, Tiered } from './tiered';

function replay({ events }: Tiered, whatIf?: any) {
  const replayer = new Replayer(emptyState(), whatIf);
  for (const event of events) replayer.feed(event);
  replayer.finish();
  return replayer;
}

const flips = (gate: Tiered, whatIf: object) =>
  replay(gate, whatIf).differences.map(({ proposal, status, code }) => [proposal, code ?? status]);
const underRule = (rule: unknown) => ({ rules: [{ tier: 'risky', rule }] });
const underTier = (tier: object) => ({
  policy: { tiers: [{ name: 'risky', match: ['tool:pay', 'tree:t/x'], ...tier }] },
});

test('a what-if uses the judgments that history holds, late ones too, and is PENDING without them', () => {
  const gate = new Tiered(MAJORITY);
  const [forged, sound, unfinished, refused] = [
    gate.submit(),
    gate.write('/x', 2),
    gate.submit(),
    gate.submit(),
  ];
  gate.judge(forged, 'a', 'b', '!c');
  gate.judge(sound, 'a', 'b', 'c');
  gate.judge(unfinished, 'a', 'b');
  gate.judge(refused, '!a', '!b', 'c');
  expect(flips(gate, underRule({ sources: 2 }))).toEqual([
    [forged, 'MONITORS'],
    [unfinished, 'PENDING'],
  ]);
  expect(flips(gate, underRule({ atLeast: 1 }))).toEqual([[refused, 'APPROVED']]);
  expect(flips(gate, underTier({ ...MAJORITY, review: 'always' }))).toEqual(
    [forged, sound, unfinished].map((id) => [id, 'PENDING']),
  );
  expect(flips(gate, { policy: {} })).toEqual([[refused, 'APPROVED']]);
});

test('differences can be taken as a replay goes, and come in the order of their proposals', () => {
  const gate = new Tiered(MAJORITY);
  const [slow, quick] = [gate.submit(), gate.submit()];
  gate.judge(quick, 'a', 'b', '!c');
  gate.judge(slow, 'a', 'b', '!c');
  gate.judge(gate.submit(), 'a', 'b', '!c');
  const whatIf: any = underRule('all');
  const replayer = new Replayer(emptyState(), whatIf);
  const taken = gate.events.flatMap((event) => (replayer.feed(event), replayer.takeSettled()));
  expect([taken.length, taken]).toEqual([3, replay(gate, whatIf).differences]);
});

test('a what-if keeps a review, a deadline and a withdrawal where they still apply', () => {
  const gate = new Tiered({ ...MAJORITY, review: 'always', reviewDeadlineSeconds: 60 });
  const [refused, unreviewed, withdrawn, silent] = [
    gate.submit(),
    gate.submit(),
    gate.submit(),
    gate.submit(),
  ];
  for (const id of [refused, unreviewed]) gate.judge(id, 'a', 'b');
  gate.review(refused, false);
  gate.judge(refused, 'c');
  gate.judge(unreviewed, 'c');
  gate.judge(withdrawn, 'a');
  gate.withdraw(withdrawn);
  gate.wait(60);
  expect(flips(gate, underRule('all'))).toEqual([]);
  expect(flips(gate, underTier({ ...MAJORITY, rule: { atLeast: 1 } }))).toEqual(
    [refused, unreviewed, withdrawn].map((id) => [id, 'APPROVED']),
  );
  expect(flips(gate, underTier({ monitors: ['watcher'] }))).toEqual(
    [refused, unreviewed, silent].map((id) => [id, 'PENDING']),
  );
});

test('a what-if with a shorter deadline denies what was judged after it', () => {
  const gate = new Tiered(MAJORITY);
  const [quick, slow] = [gate.submit(), gate.submit()];
  gate.judge(quick, 'a', 'b');
  gate.wait(20);
  gate.judge(slow, 'a', 'b');
  gate.judge(quick, 'c');
  expect(flips(gate, underTier({ ...MAJORITY, deadlineSeconds: 10 }))).toEqual([[slow, 'DEADLINE']]);
});

test('a what-if rule is refused as it would be in a policy', () => {
  const { state } = new Tiered(MAJORITY);
  expect(() => readWhatIfRules(state, undefined, [{ tier: 'typo', rule: 'all' }])).toThrow('no tier "typo"');
  expect(() => readWhatIfRules(state, undefined, [{ tier: 'risky', rule: { sources: 3 } }])).toThrow(
    'can never be met',
  );
});

test('a decision that the judgments do not bear out diverges', () => {
  const gate = new Tiered(MAJORITY);
  const id = gate.submit();
  gate.judge(id, 'a', 'b');
  gate.eventsOf(id).findLast(({ type }) => type === 'JudgmentGiven').data.verdict = 'BAD';
  expect(replay(gate)).toMatchObject({
    tally: { decisions: 1, diverged: 1 },
    differences: [{ proposal: id, status: 'PENDING' }],
  });
});

/** Anything that may happen to waiting proposals, in a random order. */
function randomHistory(seed: number) {
  const next = seededNumbers(seed);
  const pick = <T>(...choices: T[]) => choices[Math.floor(next() * choices.length)]!;
  const maturity = { tolerance: 0.45, alpha: 0.7, sampleRate: 0.5 };
  const tiers = [
    {
      name: 'risky',
      match: ['tool:pay', 'tree:t/x'],
      ...MAJORITY,
      review: 'untilMature',
      reviewDeadlineSeconds: 40,
      maturity,
    },
    {
      name: 'other',
      match: ['tree:t/x', 'tree:t/z'],
      monitors: ['erp', 'c'],
      rule: pick<unknown>('all', { atLeast: 1 }),
      deadlineSeconds: 20,
    },
  ];
  const gate = new Tiered(undefined, { x: 0, y: 1, z: 0 }).document({
    tiers,
    ruleMonitors: [{ id: 'erp', expr: 'trees.t.y < 3' }],
  });
  const ids: number[] = [gate.submit()];
  const recent = () => pick(...ids.slice(-3));
  const judge = () => gate.judge(recent(), pick('', '', '', '!') + pick('a', 'b', 'c'));
  const propose = () =>
    ids.push(
      next() < 0.5
        ? gate.submit(undefined, { draw: next() })
        : gate.write(pick('/x', '/y', '/z'), pick(1, 2, 3)),
    );
  const review = () => gate.review(pick(...gate.state.undecided.keys(), 0), next() < 0.9);
  const rare = [
    () => gate.withdraw(recent()),
    () => ids.push(gate.submit(undefined, { drill: { truth: 'BAD' } })),
    () =>
      ['SUSPEND', 'RESUME'].map(
        (
          (subject) => (action: string) =>
            gate.order(action, subject)
        )(pick('agent', 'a', 'c')),
      ),
    () => ['HALT', 'LIFT_HALT'].map((action) => gate.order(action)),
    () => gate.wait(pick(5, 10, 25)),
  ];
  for (let step = 0; step < 250; step++) {
    try {
      pick<() => unknown>(
        propose,
        judge,
        judge,
        judge,
        judge,
        judge,
        review,
        review,
        () => gate.label(pick(...ids), pick('GOOD', 'BAD')),
        next() < 0.5 ? pick(...rare) : judge,
      )();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }
  return gate;
}

test('random histories replay, flip nothing under the same rules, fold alike from any snapshot, and leave nothing waiting', () => {
  const seen = new Set<string>();
  for (let seed = 1; seed <= 60; seed++) {
    const gate = randomHistory(seed);
    const { tally } = replay(gate);
    expect([seed, tally]).toEqual([seed, { ...tally, matched: tally.decisions, divergedInputs: 0 }]);
    expect([seed, replay(gate, {}).tally, flips(gate, {})]).toEqual([seed, tally, []]);

    let state = emptyState();
    for (const event of gate.events) {
      if (event.position % 17 === 0) state = deserializeState(serializeState(state));
      evolve(state, event);
      seen.add(event.type).add(event.data.code ?? event.data.to);
    }
    expect(JSON.parse(serializeState(state))).toEqual(JSON.parse(serializeState(gate.state)));

    gate.wait(100);
    gate.call('look');
    expect([gate.state.undecided.size, gate.state.pending.all(), gate.state.pending.loadOf('agent')]).toEqual(
      [0, [], { proposals: 0, bytes: 0 }],
    );
  }
  const wanted =
    'MONITORS REVIEW DEADLINE WITHDRAWN CONFLICT HALTED SUSPENDED MATURE SampleDrawn BadProposalFound';
  expect(wanted.split(' ').filter((each) => !seen.has(each))).toEqual([]);
});
