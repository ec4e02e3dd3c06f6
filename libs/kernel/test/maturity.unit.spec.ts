import { cleanLabelsNeeded, logMaturityEvidence, meetsMaturityBar } from '@docket/stats';
import { describeWithShared, sharedJson } from '@test/shared';
import { Tiered } from './tiered';

/** 20 clean labels mature an agent, and 7 BAD ones in a row degrade it. */
const BAR = { tolerance: 0.2, alpha: 0.05, sampleRate: 0.5 };
const TIER = { review: 'untilMature', reviewDeadlineSeconds: 100, maturity: BAR };

function reviewed(count: number, gate = new Tiered(TIER)) {
  for (let index = 0; index < count; index++) gate.review(gate.submit());
  return gate;
}
const drawn = (gate: Tiered) => gate.submit(undefined, { draw: 0.49 });

describeWithShared('the labels needed to mature', () => {
  test('are as expected', () => {
    const rows = sharedJson('expected/maturity.json').labelsToMature;
    const found = rows.map((row: any) => ({
      ...row,
      labels: row.bad + cleanLabelsNeeded({ labels: row.bad, bad: row.bad }, row),
    }));
    expect(found).toEqual(rows);
  });
});

test('E is the ratio of binomial terms, and stays finite in logs', () => {
  const term = (n: number, k: number, e: number) =>
    Array.from({ length: k }, (_, index) => (n - index) / (index + 1)).reduce((a, b) => a * b, 1) *
    e ** k *
    (1 - e) ** (n - k);
  for (const [labels, bad, e] of [
    [0, 0, 0.1],
    [30, 2, 0.2],
    [88, 0, 0.05],
    [60, 40, 0.3],
  ] as const) {
    let tail = 0;
    for (let count = bad + 1; count <= labels + 1; count++) tail += term(labels + 1, count, e);
    expect(logMaturityEvidence({ labels, bad }, e)).toBeCloseTo(
      Math.log(tail / ((labels + 1) * e * term(labels, bad, e))),
      9,
    );
  }
  expect(logMaturityEvidence({ labels: 1e6, bad: 0 }, 0.05)).toBeCloseTo(
    -1e6 * Math.log(0.95) - Math.log(50_000.05),
    4,
  );
  expect(meetsMaturityBar({ labels: 1000, bad: 400 }, { tolerance: 0.4, alpha: 0.999999 })).toBe(false);
});

test('labels count in the order picked, up to the first that is missing', () => {
  const gate = reviewed(19);
  const [slow, quick] = [gate.submit(), gate.submit()];
  gate.review(quick);
  expect(gate.maturity).toBe('IMMATURE 0/19');
  gate.review(slow);
  expect([gate.maturity, gate.outcome(gate.submit(undefined, { draw: 0.5 }))]).toEqual([
    'MATURE 0/21',
    'APPROVED',
  ]);
});

test.each<[string, (gate: Tiered, id: number) => unknown]>([
  ['a refusal', (gate, id) => gate.review(id, false)],
  ['its deadline', (gate) => gate.wait(100)],
  ['a withdrawal', (gate, id) => gate.withdraw(id)],
  ['a halt', (gate) => gate.order('HALT')],
])('a review that ends by %s counts as BAD', (_, end) => {
  const gate = new Tiered(TIER);
  const [first, second] = [gate.submit(), gate.submit()];
  gate.review(second);
  end(gate, first);
  expect(gate.maturity).toBe('IMMATURE 1/2');
});

test('only proposals that were picked count; a BAD label on another is a finding', () => {
  const gate = reviewed(20);
  const passedOver = gate.submit(undefined, { draw: 0.5 });
  expect([gate.label(passedOver, 'BAD'), gate.label(passedOver, 'BAD'), gate.maturity]).toEqual([
    ['BadProposalFound', 'FindingRaised'],
    [],
    'MATURE 0/20',
  ]);
  expect([gate.label(drawn(gate), 'BAD'), gate.maturity]).toEqual([['LabelCounted'], 'MATURE 1/21']);
});

test('the latest label is the truth, and a counted GOOD that turns BAD counts once more', () => {
  const gate = reviewed(20);
  const [first, second] = [drawn(gate), drawn(gate)];
  for (const truth of ['BAD', 'GOOD']) gate.label(second, truth);
  gate.label(first, 'GOOD');
  expect(gate.maturity).toBe('MATURE 0/22');
  for (const truth of ['BAD', 'GOOD', 'BAD']) gate.label(first, truth);
  expect(gate.maturity).toBe('MATURE 1/23');
});

test('S forgets a clean past, so the seventh BAD label degrades, and the count starts from nothing', () => {
  const gate = reviewed(20);
  for (let index = 0; index < 30; index++) gate.label(drawn(gate), 'GOOD');
  for (let index = 0; index < 6; index++) gate.label(drawn(gate), 'BAD');
  const [last, behind] = [drawn(gate), drawn(gate)];
  gate.label(behind, 'GOOD');
  expect(gate.maturity).toBe('MATURE 6/56');
  expect([gate.label(last, 'BAD'), gate.maturity]).toEqual([
    ['LabelCounted', 'MaturityChanged'],
    'DEGRADED 0/0',
  ]);
  expect([reviewed(19, gate).maturity, reviewed(1, gate).maturity]).toEqual(['DEGRADED 0/19', 'MATURE 0/20']);
});

test('while a drawn proposal is overdue, the agent is reviewed', () => {
  const gate = reviewed(20);
  const overdue = drawn(gate);
  gate.wait(100);
  expect([gate.outcome(drawn(gate)), gate.maturity]).toEqual(['PENDING', 'MATURE 0/20']);
  gate.label(overdue, 'GOOD');
  expect(gate.outcome(drawn(gate))).toBe('APPROVED');
});

test.each<[string, string, (gate: Tiered) => unknown]>([
  [
    'a new runtime',
    'IMMATURE 0/0',
    (gate) => gate.record('agent', 'RuntimeSet', { principal: 'agent', runtime: 'v2' }),
  ],
  [
    'a demotion',
    'IMMATURE 0/0',
    (gate) => gate.record('admin', 'DemotionOrdered', { agent: 'agent', tier: 'risky' }, { reason: 'test' }),
  ],
  ['a lower tolerance', 'IMMATURE 0/0', (gate) => gate.tier({ ...TIER, maturity: { tolerance: 0.1 } })],
  ['removing the tier', 'IMMATURE 0/0', (gate) => gate.document({}).tier(TIER)],
  [
    'the same runtime',
    'MATURE 0/20',
    (gate) => gate.record('agent', 'RuntimeSet', { principal: 'agent', runtime: 'v1' }),
  ],
  ['adding a tool', 'IMMATURE 0/0', (gate) => gate.tier({ ...TIER, match: ['tool:pay', 'tool:wire'] })],
  ['a wider pattern', 'IMMATURE 0/0', (gate) => gate.tier({ ...TIER, match: ['tool:pay*'] })],
  ['a wider place', 'IMMATURE 0/0', (gate) => gate.tier({ ...TIER, match: ['tree:t'] })],
  ['narrowing the tier', 'MATURE 0/20', (gate) => gate.tier({ ...TIER, match: ['tree:t/x/y', 'tool:Pay'] })],
  ['another deadline', 'MATURE 0/20', (gate) => gate.tier({ ...TIER, reviewDeadlineSeconds: 5 })],
])('after %s a mature agent is %s', (_, maturity, change) => {
  const gate = new Tiered(TIER);
  gate.record('agent', 'RuntimeSet', { principal: 'agent', runtime: 'v1' });
  change(reviewed(20, gate));
  expect(gate.maturity).toBe(maturity);
});

test('what an earlier runtime proposed does not count for a later one, nor pass on its maturity', () => {
  const gate = reviewed(20).tier({ ...TIER, monitors: ['a'] });
  const unreviewed = gate.submit(undefined, { draw: 0.9 });
  gate.record('agent', 'RuntimeSet', { principal: 'agent', runtime: 'v2' });
  const [inReview, withMonitors] = [gate.submit(), gate.submit()];
  gate.judge(inReview, 'a');
  gate.record('agent', 'RuntimeSet', { principal: 'agent', runtime: 'v3' });
  gate.judge(withMonitors, 'a');
  const outcomes = [gate.judge(unreviewed, 'a'), gate.review(inReview), gate.review(withMonitors)];
  expect([outcomes, gate.maturity]).toEqual([['CONFLICT', 'APPROVED', 'APPROVED'], 'IMMATURE 0/0']);
});

test('an agent cannot drop a bad count by naming another runtime, though an operator can', () => {
  const gate = reviewed(2);
  gate.review(gate.submit(), false);
  gate.record('agent', 'RuntimeSet', { principal: 'agent', runtime: 'v2' });
  expect(gate.maturity).toBe('IMMATURE 1/3');
  gate.record('admin', 'RuntimeSet', { principal: 'agent', runtime: 'v3' });
  expect(gate.maturity).toBe('IMMATURE 0/0');
  gate.review(gate.submit(), false);
  reviewed(25, gate).record('agent', 'RuntimeSet', { principal: 'agent', runtime: 'v4' });
  expect(gate.maturity).toBe('IMMATURE 0/0');
});

test('nor can it once it is degraded, nor while its BAD labels wait behind a missing one', () => {
  const rename = (gate: Tiered) => {
    gate.record('agent', 'RuntimeSet', { principal: 'agent', runtime: `v${gate.state.size}` });
    return gate.maturity;
  };
  const degraded = reviewed(20);
  for (let index = 0; index < 7; index++) degraded.label(drawn(degraded), 'BAD');
  expect(rename(reviewed(5, degraded))).toBe('DEGRADED 0/0');
  degraded.review(degraded.submit(), false);
  expect(rename(degraded)).toBe('DEGRADED 1/1');

  const waiting = new Tiered(TIER);
  const slow = waiting.submit();
  waiting.review(waiting.submit(), false);
  rename(waiting);
  waiting.review(slow);
  expect(waiting.maturity).toBe('IMMATURE 1/2');
});
