import {
  auditRestarts,
  cellJudge,
  detectableDifference,
  exactIntervals,
  fewestRunsToCertify,
  restartGain,
  runsToSettle,
  seededNumbers,
} from '../src';

const counts = (successes: number, trials: number) => ({ successes, trials });

/** P(Binomial(n, p) = k) for each k. */
function binomial(n: number, p: number) {
  let logChoose = 0;
  return Array.from({ length: n + 1 }, (_, k) => {
    if (k > 0) logChoose += Math.log((n - k + 1) / k);
    return Math.exp(logChoose + k * Math.log(p) + (n - k) * Math.log1p(-p));
  });
}
const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);

test.each([
  [0, -0.05],
  [0.1, 0],
  [0.8, 0.35],
])('at 90%% accuracy and p = %d the gain is %d', (p, gain) => {
  expect(restartGain({ q: 0.5, p, tau: 0.9, phi: 0.1 })).toMatchObject({
    gain: expect.closeTo(gain, 12),
    threshold: expect.closeTo(0.1, 12),
    accuracy: expect.closeTo(0.9, 12),
  });
});

test('there is no threshold if no alarm can fire', () => {
  expect(restartGain({ q: 1, p: 0.5, tau: 0.9, phi: 0 })).toMatchObject({ gain: 0, threshold: null });
});

test('an interval leaves exactly its tail on each side, and an empty arm is [0, 1]', () => {
  const estimate = exactIntervals(0.001);
  const { lower, upper } = estimate(counts(7, 71));
  expect([sum(binomial(71, lower).slice(7)), sum(binomial(71, upper).slice(0, 8))]).toEqual([
    expect.closeTo(0.001, 10),
    expect.closeTo(0.001, 10),
  ]);
  expect(estimate(counts(0, 0))).toMatchObject({ lower: 0, upper: 1 });
});

test.each([1, 3, 228])('with %d cells, the fewest runs to certify do so and one fewer does not', (cells) => {
  const verdictWith = (n: number) =>
    cellJudge(0.05, cells)({ continuation: counts(0, n), restart: counts(n, n) }).verdict;
  const fewest = fewestRunsToCertify(0.05, cells);
  expect([verdictWith(fewest - 1), verdictWith(fewest)]).toEqual(['ABSTAIN', 'RESTART']);
});

test('the runs to settle are within a fifth of what the exact intervals need', () => {
  const scaled = (runs: number) => ({
    continuation: counts(Math.round(runs * 0.15), Math.round(runs / 2)),
    restart: counts(Math.round(runs * 0.5), Math.round(runs)),
  });
  const needed = runsToSettle(0.05, 10)(scaled(20))!;
  expect([0.8, 1.2].map((factor) => cellJudge(0.05, 10)(scaled(needed * factor)).verdict)).toEqual([
    'ABSTAIN',
    'RESTART',
  ]);
  expect(runsToSettle(0.05, 10)({ continuation: counts(1, 2), restart: counts(2, 4) })).toBeNull();
});

test.each([60, 400])(
  'a trial of %d alarms finds its detectable difference about four times in five',
  (alarms) => {
    const [difference, n, judge] = [detectableDifference(0.05, alarms)!, alarms / 2, cellJudge(0.05, 1)];
    const [restarted, continued] = [binomial(n, 0.5 + difference / 2), binomial(n, 0.5 - difference / 2)];
    const power = sum(
      restarted.flatMap((r, i) =>
        continued.map((c, j) =>
          judge({ restart: counts(i, n), continuation: counts(j, n) }).verdict === 'RESTART' ? r * c : 0,
        ),
      ),
    );
    expect(Math.abs(power - 0.8)).toBeLessThan(0.06);
    expect(detectableDifference(0.05, 8)).toBeNull();
  },
);

test('seeded numbers are even, and follow from the seed', () => {
  const draws = Array.from({ length: 20_000 }, seededNumbers(7));
  expect(sum(draws) / draws.length).toBeCloseTo(0.5, 2);
  expect([seededNumbers(7)(), seededNumbers(8)()].map((first) => first === draws[0])).toEqual([true, false]);
});

describe('an audit worked by hand', () => {
  const run = (calls: number, success: boolean, more: object = {}) => ({
    calls,
    success,
    seconds: 2 * calls,
    ...more,
  });
  const stuck = [
    run(2, true),
    run(6, true, { alarms: [{ calls: 3, score: 0.5 }] }),
    run(20, true, { alarms: [{ calls: 4, score: 0.9 }] }),
    run(10, false, { alarms: [{ calls: 5 }] }),
  ];
  const groups = [
    { runtime: 'r', task: 'stuck', runs: stuck },
    { runtime: 'r', task: 'easy', runs: [run(4, true), run(4, true)] },
  ];
  const audit = (trigger: any = { onAlarm: false }, seed = 1) =>
    auditRestarts(groups, { budget: 10, at: [4], alpha: 0.05, seed, trigger });

  test('counts a run at exactly the decision time as over, and a success past the budget as a failure', () => {
    expect(audit().cells).toMatchObject([
      { task: 'easy', continuation: counts(0, 0), restart: counts(2, 2) },
      { task: 'stuck', continuation: counts(1, 3), restart: counts(2, 4) },
    ]);
  });

  test('gives the gain, what it rests on, and what each policy spends', () => {
    const { policies, answer } = audit();
    expect(policies[0]).toMatchObject({
      gain: (3 * 0.5 - 1) / 4 / 2,
      gainLower: 0,
      gainUpper: 0.125,
      gainWithoutBestTask: 0,
      restsOnTask: 'stuck',
      continuing: { success: 0.75, calls: (7 + 4) / 2, seconds: 11, costUsd: null },
      restarting: { success: 0.8125, calls: (3.5 + 0.75 * 5 + 4) / 2 },
    });
    expect(answer.join('\n')).toMatch(
      /^No verdict[^]*Exploratory[^]*rests on one task, stuck[^]*at least 8 runs/,
    );
  });

  test('with a monitor, restarts only on alarms that came in time and reach the threshold', () => {
    const { cells, rates } = audit({ onAlarm: true, threshold: 0.9 });
    expect(cells[1]!.continuation).toMatchObject(counts(0, 1));
    expect(rates[0]).toMatchObject({
      tau: counts(1, 2),
      phi: counts(0, 1),
      breakEven: 0,
      calibration: { brierScore: expect.closeTo(0.13) },
    });
  });
});
