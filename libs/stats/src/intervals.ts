import { betaQuantile } from './quantiles';

export interface Counts {
  successes: number;
  trials: number;
}

export interface Arm extends Counts {
  lower: number;
  upper: number;
}

export type Estimator = (counts: Counts) => Arm;

/** Clopper-Pearson intervals with `tail` in each tail. Counts repeat across cells, so results are kept. */
export function exactIntervals(tail: number): Estimator {
  const known = new Map<string, Arm>();
  return ({ successes, trials }) => {
    const key = `${successes}/${trials}`;
    const arm = known.get(key) ?? {
      successes,
      trials,
      lower: successes === 0 ? 0 : betaQuantile(tail, successes, trials - successes + 1),
      // By symmetry, since 1 - tail would lose digits.
      upper: successes === trials ? 1 : 1 - betaQuantile(tail, trials - successes, successes + 1),
    };
    known.set(key, arm);
    return arm;
  };
}

export function rateOf({ successes, trials }: Counts): number | null {
  return trials === 0 ? null : successes / trials;
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
