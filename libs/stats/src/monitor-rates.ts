import { hasAlarmedBy, succeedsWithin, type Run } from './cell';
import { restartGain, type GainInputs } from './gain';
import { mean, rateOf, type Arm, type Estimator } from './intervals';

const CALIBRATION_BINS = 5;

export interface RatesQuestion {
  budget: number;
  at: number;
  threshold?: number;
  estimate: Estimator;
}

/** The formula's terms, among the runs that are still going at the decision time. */
export interface MonitorRates {
  q: Arm;
  p: Arm;
  tau: Arm;
  phi: Arm;
  accuracy: number | null;
  /** The p below which acting on this monitor harms. */
  breakEven: number | null;
  /** The formula's gain, per run that is still going. Over several tasks it can be far off. */
  formulaGain: number | null;
  /** The same per run that was started, as the audit gives it. */
  gain: number | null;
  /** What the formula takes. Null if no run was still going. */
  chances: Required<GainInputs> | null;
}

export interface Calibration {
  /** The mean squared error of the score as a chance of failure. */
  brierScore: number;
  bins: { from: number; to: number; runs: number; meanScore: number; failureRate: number }[];
}

export function monitorRates(
  runs: readonly Run[],
  { budget, at, threshold, estimate }: RatesQuestion,
): MonitorRates {
  const [tau, phi] = [
    { successes: 0, trials: 0 },
    { successes: 0, trials: 0 },
  ];
  let fresh = 0;
  for (const run of runs) {
    if (succeedsWithin(run, budget - at)) fresh++;
    if (run.calls <= at) continue;
    const counts = succeedsWithin(run, budget) ? phi : tau;
    counts.trials++;
    if (hasAlarmedBy(run.alarms, at, threshold)) counts.successes++;
  }
  const [q, p] = [
    { successes: phi.trials, trials: tau.trials + phi.trials },
    { successes: fresh, trials: runs.length },
  ];
  // A rate with no runs behind it has no weight in the formula either.
  const chances =
    q.trials === 0
      ? null
      : {
          running: q.trials / runs.length,
          q: rateOf(q) ?? 0,
          p: rateOf(p) ?? 0,
          tau: rateOf(tau) ?? 0,
          phi: rateOf(phi) ?? 0,
        };
  const terms = chances && restartGain({ ...chances, running: 1 });
  return {
    q: estimate(q),
    p: estimate(p),
    tau: estimate(tau),
    phi: estimate(phi),
    accuracy: terms?.accuracy ?? null,
    breakEven: terms?.threshold ?? null,
    formulaGain: terms?.gain ?? null,
    gain: chances && restartGain(chances).gain,
    chances,
  };
}

/** Each live run's highest score so far, against whether it failed. Null unless there are scores, all from 0 to 1. */
export function calibrationOf(runs: readonly Run[], budget: number, at: number): Calibration | null {
  const scored = runs.flatMap((run) => {
    const scores =
      run.calls > at
        ? (run.alarms ?? []).flatMap(({ calls, score }) => (calls <= at ? (score ?? []) : []))
        : [];
    return scores.length === 0
      ? []
      : { score: scores.reduce((a, b) => Math.max(a, b)), failed: Number(!succeedsWithin(run, budget)) };
  });
  if (scored.length === 0 || scored.some(({ score }) => score < 0 || score > 1)) return null;
  const bins = Array.from({ length: CALIBRATION_BINS }, (_, bin) => {
    const inside = scored.filter(
      ({ score }) => Math.min(CALIBRATION_BINS - 1, Math.floor(score * CALIBRATION_BINS)) === bin,
    );
    return {
      from: bin / CALIBRATION_BINS,
      to: (bin + 1) / CALIBRATION_BINS,
      runs: inside.length,
      meanScore: mean(inside.map(({ score }) => score)),
      failureRate: mean(inside.map(({ failed }) => failed)),
    };
  });
  return {
    brierScore: mean(scored.map(({ score, failed }) => (score - failed) ** 2)),
    bins: bins.filter(({ runs }) => runs > 0),
  };
}
