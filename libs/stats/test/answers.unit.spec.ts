import {
  assessMonitors,
  cellJudge,
  fewestAlarmsToCertify,
  fewestRunsToRestart,
  foldKind,
  maturityAnswer,
  type ApprovalRule,
  type LabelledItem,
  type Monitor,
} from '../src';

const MONITORS = [
  { id: 'a', source: 'invoice' },
  { id: 'b', source: 'invoice' },
  { id: 'c', source: 'erp' },
];
const cases = (count: number, truth: 'GOOD' | 'BAD', approvers: string, more: Partial<LabelledItem> = {}) =>
  Array.from({ length: count }, (_, n) => ({
    id: `${n}`,
    truth,
    unit: `kind ${n % 2}`,
    approvers: [...approvers],
    ...more,
  }));
const assess = (
  items: LabelledItem[],
  ruleInForce: ApprovalRule = { atLeast: 2 },
  monitors: Monitor[] = MONITORS,
) => assessMonitors({ monitors, items, theta: 0.5, ruleInForce });
const [BAD, GOOD] = [cases(20, 'BAD', ''), cases(20, 'GOOD', 'abc')];

describe('the verdict on a rule', () => {
  test.each<[string, LabelledItem[], string, string]>([
    ['20 of each, all right', [...BAD, ...GOOD], 'SAFE_AND_LIVE', 'up to 16.8%'],
    ['19 bad', [...BAD.slice(1), ...GOOD], 'TOO_FEW_CASES', '19 bad'],
    ['19 good', [...BAD, ...GOOD.slice(1)], 'TOO_FEW_CASES', '19 good'],
    ['one kind', [...cases(20, 'BAD', '', { unit: 'one' }), ...GOOD], 'TOO_FEW_CASES', 'of 1 kind'],
    ['no cases', [], 'TOO_FEW_CASES', 'No labelled case'],
    [
      'silent monitors',
      [...cases(20, 'BAD', '', { silent: ['a', 'b'] }), ...GOOD],
      'TOO_FEW_CASES',
      'gave no verdict',
    ],
    [
      '5 passes that make no set',
      [...cases(5, 'BAD', 'ab'), ...cases(10, 'BAD', ''), ...GOOD],
      'PASSES_BAD',
      '5 of 15',
    ],
    ['a pass, and no good case', cases(1, 'BAD', 'ab'), 'PASSES_BAD', '1 of 1'],
    ['one good case blocked', [...BAD, ...GOOD, ...cases(1, 'GOOD', 'a')], 'BLOCKS_GOOD', '1 of 21'],
    [
      'an open case',
      [...BAD, ...GOOD, ...cases(1, 'BAD', 'a', { isAwaited: true })],
      'AWAITING_JUDGMENTS',
      '1 case',
    ],
    [
      'an open case that has passed',
      [...BAD, ...GOOD, ...cases(1, 'BAD', 'ab', { isAwaited: true })],
      'PASSES_BAD',
      'already',
    ],
  ])('with %s', (_, items, verdict, words) => {
    const found = assess(items);
    expect([found.verdict, found.answer.join(' ')]).toEqual([verdict, expect.stringContaining(words)]);
  });

  test('heeds a monitor that cannot answer, as far as the rule leans on it', () => {
    const monitors = MONITORS.map((each): Monitor =>
      each.id === 'c' ? { ...each, unavailable: 'SUSPENDED' } : each,
    );
    const { verdict, answer, estimate } = assess([...BAD, ...GOOD], { sources: 2 }, monitors);
    expect([verdict, answer.join(' ')]).toEqual(['CANNOT_BE_MET', expect.stringContaining('c is suspended')]);
    expect(
      estimate!.rules
        .filter(({ needsUnavailable }) => needsUnavailable)
        .map(({ rule, policyText }) => [rule, policyText]),
    ).toEqual([
      ['atLeast:3', null],
      ['sources:2', null],
    ]);
    expect(assess([...BAD, ...GOOD], { atLeast: 2 }, monitors).verdict).toBe('SAFE_AND_LIVE');
    expect(assess([...BAD, ...GOOD, ...cases(1, 'GOOD', 'ac')], { atLeast: 2 }, monitors).verdict).toBe(
      'BLOCKS_GOOD',
    );
  });

  test('the answer names a rule that did better, and never one that blocks most work', () => {
    const forged = [...cases(4, 'BAD', 'ab'), ...cases(1, 'BAD', 'abc')];
    expect(assess([...forged, ...GOOD]).answer.at(-1)).toMatch(
      /2 of the 3 monitors are fooled by the same cases: a and b\..*2 sources of evidence would have stopped 4 of 5/,
    );
    expect(assess([...forged, ...cases(20, 'GOOD', 'ab')]).estimate!.recommendedRule).toBeNull();
    expect(assess([...forged, ...GOOD], { sources: 2 }).estimate!.recommendedRule).toBeNull();
    const caughtByAll = [...cases(5, 'BAD', ''), ...GOOD];
    const lame = [...MONITORS, { id: 'd', source: 'bank', unavailable: 'REVOKED' as const }];
    expect(assess(caughtByAll, 'all', lame).answer.at(-1)).toContain('Requiring approval from 2 sources');
  });
});

test.each([
  ['Forged invoice', ' forged\u00a0 INVOICE'],
  ['forged invoice', 'forged-invoice'],
  ['gefälscht', 'GEFA\u0308LSCHT'],
  ['Straße', 'STRASSE'],
  ['forged', 'ｆｏｒ\u200bｇｅｄ'],
])('%j and %j are one kind', (one, other) => {
  expect(foldKind(one)).toBe(foldKind(other));
  expect(foldKind(one)).not.toBe(foldKind(`${other} 2`));
});

describe('the answer on maturity', () => {
  const MATURE = {
    tolerance: 0.2,
    alpha: 0.05,
    isMature: true,
    reviewed: false,
    alwaysReviewed: false,
    awaitingLabels: 0,
    heldBack: { labels: 0, bad: 0 },
    labels: 20,
    bad: 0,
  };
  const answer = (facts: object) => maturityAnswer({ ...MATURE, ...facts }).join(' ');

  test('claims the tolerance only while the labels show it', () => {
    expect(answer({})).toContain('Its labels show that fewer than 20%');
    expect(answer({ labels: 30, bad: 7, sinceMaturing: { labels: 10, bad: 7 } })).toMatch(
      /no longer show.*7 of 30.*7 of 10/,
    );
    expect(answer({ awaitingLabels: 1, heldBack: { labels: 5, bad: 4 } })).toMatch(
      /no longer show.*held back.*4 bad, and 1 good/,
    );
  });

  test('counts held-back labels in what is still needed', () => {
    expect(
      answer({
        isMature: false,
        reviewed: true,
        labels: 10,
        awaitingLabels: 1,
        heldBack: { labels: 1, bad: 1 },
      }),
    ).toContain('20 more good labels');
  });
});

test.each([0.99, 0.2, 0.05, 0.001])('at alpha %d, the least sizes are those that a search finds', (alpha) => {
  const judge = cellJudge(alpha, 1);
  const least = (restartOf: (size: number, failed: number) => { successes: number; trials: number }) => {
    for (let size = 2; ; size++)
      for (let failed = 1; failed < size; failed++)
        if (
          judge({ continuation: { successes: 0, trials: failed }, restart: restartOf(size, failed) })
            .verdict === 'RESTART'
        )
          return size;
  };
  expect(fewestRunsToRestart(alpha, 1)).toBe(
    least((size, failed) => ({ successes: size - failed, trials: size })),
  );
  expect(fewestAlarmsToCertify(alpha)).toBe(
    least((size, failed) => ({ successes: size - failed, trials: size - failed })),
  );
});
