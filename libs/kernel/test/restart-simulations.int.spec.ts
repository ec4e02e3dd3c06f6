// Simulated agents, run through the real kernel with seeded chance.
import { restartGain, seededNumbers } from '@docket/stats';
import { AT, Harness, WORK } from './harness';

interface Task {
  q: number;
  p: number;
}

const MONITOR = { tau: 0.9, phi: 0.1 };
const LEFT = WORK.budget - AT;
const rate = ({ successes, trials }: any) => successes / trials;

/** Every run outlasts the decision time. It succeeds with chance q, and a restart with chance p. */
function play(harness: Harness, next: () => number, { q, p }: Task, restartsAnyway = false) {
  const attempt = harness.start();
  const luck = next();
  const hasAlarm = next() < (luck < q ? MONITOR.phi : MONITOR.tau);
  if (hasAlarm) harness.alarm(attempt, { draw: next() });
  const isAdvised = harness.check(attempt).startsWith('RESTART');
  const isRestarted = isAdvised || (restartsAnyway && hasAlarm);
  const success = isRestarted ? next() < p : luck < q;
  if (isRestarted)
    harness.end(harness.restart(attempt, isAdvised ? {} : { reason: 'every alarm' }), success, LEFT);
  else harness.end(attempt, success, luck < p ? LEFT : WORK.budget);
  harness.events.length = 0;
  return { success, hasAlarm, isRestarted };
}

function complete(design: object, seed: number, taskOf: (next: () => number) => Task) {
  const [harness, next] = [new Harness().study('s', design), seededNumbers(seed)];
  const runs = [];
  while (!harness.cells('s')) runs.push(play(harness, next, taskOf(next)));
  const [cell] = harness.cells('s');
  const { alarmed, enrolled } = harness.state.studies.get('s')!;
  return {
    harness,
    next,
    runs,
    verdict: cell.verdict,
    gain: (alarmed / enrolled[0]!) * (rate(cell.restart) - rate(cell.continuation)),
  };
}

const cells = (runsPerTask: number, more: object = {}) => ({
  tasks: [WORK.task],
  at: [AT],
  runsPerTask,
  monitor: 'watcher',
  ...more,
});
const trial = (alarms: number, more: object = {}) => ({ monitor: 'watcher', alarms, ...more });
const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed + 1);

// At p = 0.1 an alarmed run succeeds just as often either way. The large alpha makes a fault easier to see.
test.each([
  ['study', cells(60, { alpha: 0.2 })],
  ['trial', trial(30, { alpha: 0.2 })],
])('a null %s gives a false verdict at most alpha of the time', (_, design) => {
  const verdicts = seeds(150).map((seed) => complete(design, seed, () => ({ q: 0.5, p: 0.1 })).verdict);
  expect(verdicts.filter((verdict) => verdict !== 'ABSTAIN').length / verdicts.length).toBeLessThanOrEqual(
    0.2,
  );
});

test.each([
  ['study', cells(150), { q: 0.5, p: 0.5 }, 'RESTART'],
  ['study', cells(400), { q: 0.9, p: 0.02 }, 'CONTINUE'],
  ['trial', trial(60), { q: 0.5, p: 0.8 }, 'RESTART'],
])('a %s finds a true effect', (_, design, task, verdict) => {
  expect(
    seeds(10).filter((seed) => complete(design, seed, () => task).verdict === verdict).length,
  ).toBeGreaterThanOrEqual(9);
});

test.each([0, 0.1, 0.8])('at p = %d the measured gain agrees with the formula', (p) => {
  const { gain } = complete(trial(3000), 1, () => ({ q: 0.5, p }));
  expect(Math.abs(gain - restartGain({ q: 0.5, p, ...MONITOR }).gain)).toBeLessThan(0.02);
});

test('on mixed tasks the pooled formula is wrong, and the trial is right', () => {
  const [easy, hard] = [
    { q: 0.98, p: 0.6 },
    { q: 0.3, p: 0 },
  ];
  const truth = (restartGain({ ...easy, ...MONITOR }).gain + restartGain({ ...hard, ...MONITOR }).gain) / 2;
  const pooled = restartGain({ q: (easy.q + hard.q) / 2, p: (easy.p + hard.p) / 2, ...MONITOR }).gain;
  const { gain } = complete(trial(3000), 1, (next) => (next() < 0.5 ? easy : hard));
  expect([truth < -0.02, pooled > 0.05]).toEqual([true, true]);
  expect(Math.abs(gain - truth)).toBeLessThan(0.015);
});

test("restarting on every alarm loses success where p is low; Docket's advice does not, and gains where p is high", () => {
  const successUnder = (task: Task, restartsAnyway: boolean) => {
    const { harness, next } = complete(cells(300), 1, () => task);
    const runs = Array.from({ length: 4000 }, () => play(harness, next, task, restartsAnyway));
    return runs.filter(({ success }) => success).length / runs.length;
  };
  const low = { q: 0.8, p: 0 };
  expect(successUnder(low, true)).toBeLessThan(0.8 - 0.06);
  expect(successUnder(low, false)).toBeGreaterThan(0.8 - 0.02);
  expect(successUnder({ q: 0.5, p: 0.5 }, false)).toBeGreaterThan(0.5 + 0.17);
});
