// How large a sample must be. The three `fewest` sizes use the exact intervals; no verdict rests on the others.
import { tailFor, type CellCounts } from './cell';
import { exactIntervals, rateOf } from './intervals';
import { normalQuantile } from './quantiles';

const MOST_RUNS = 10_000_000;
const POWER = 0.8;
/** The k / n at which the arms of `fewestRunsToRestart` lie furthest apart. It hardly moves with alpha. */
const BEST_SHARE_FAILING = 0.315;

/** The least n at which n of n would separate from 0 of n. */
export function fewestRunsToCertify(alpha: number, cells: number): number {
  return Math.floor(-Math.log2(tailFor(alpha, cells))) + 1;
}

/**
 * The least n at which a cell could say RESTART. It is larger, since the runs that fail when left alone are
 * failures of the restarting arm too: at best, k runs fail late and the other n - k succeed early.
 */
export function fewestRunsToRestart(alpha: number, cells: number): number {
  const estimate = exactIntervals(tailFor(alpha, cells));
  const separates = (runs: number): boolean =>
    [0, 1].some((more) => {
      const failed = Math.floor(runs * BEST_SHARE_FAILING) + more;
      const [restart, continuation] = [
        { successes: runs - failed, trials: runs },
        { successes: 0, trials: failed },
      ];
      return estimate(restart).lower > estimate(continuation).upper;
    });
  const fewest = fewestRunsToCertify(alpha, cells);
  return leastWhere(separates, fewest, 8 * fewest);
}

function leastWhere(suffices: (size: number) => boolean, few: number, enough: number): number {
  while (enough - few > 1) {
    const middle = Math.floor((few + enough) / 2);
    if (suffices(middle)) enough = middle;
    else few = middle;
  }
  return enough;
}

/** The least number of alarms at which a trial's arms could separate, were they to fall evenly. */
export function fewestAlarmsToCertify(alpha: number): number {
  const [tail, perArm] = [tailFor(alpha, 1), fewestRunsToCertify(alpha, 1)];
  const separatesWithOneFewer = tail ** (1 / perArm) + tail ** (1 / (perArm - 1)) > 1;
  return 2 * perArm - Number(separatesWithOneFewer);
}

/** Gives about how many runs of a task would bring a verdict if its rates stayed as they are; null if none would. */
export function runsToSettle(alpha: number, cells: number): (counts: CellCounts) => number | null {
  const z = -normalQuantile(tailFor(alpha, cells), 0, 1);
  const fewest = fewestRunsToCertify(alpha, cells);
  return ({ continuation, restart }) => {
    const [q, p] = [rateOf(continuation), rateOf(restart)];
    if (q === null || p === null) return null;
    const share = continuation.trials / restart.trials;
    const separates = (runs: number): boolean =>
      p > q
        ? lowerBound(p, runs, z) > 1 - lowerBound(1 - q, runs * share, z)
        : lowerBound(q, runs * share, z) > 1 - lowerBound(1 - p, runs, z);
    return separates(MOST_RUNS) ? leastWhere(separates, fewest - 1, MOST_RUNS) : null;
  };
}

/** Wilson's bound with a continuity correction: near the exact one, and far quicker. */
function lowerBound(rate: number, trials: number, z: number): number {
  const shifted = rate - 0.5 / trials;
  if (shifted <= 0) return 0;
  const spread = z * Math.sqrt((shifted * (1 - shifted)) / trials + (z / (2 * trials)) ** 2);
  return (shifted + (z * z) / (2 * trials) - spread) / (1 + (z * z) / trials);
}

/** About the least difference between a trial's arms, around one half, that it would find four times in five. */
export function detectableDifference(alpha: number, alarms: number): number | null {
  const perArm = alarms / 2;
  const [z, zPower] = [-normalQuantile(tailFor(alpha, 1), 0, 1), normalQuantile(POWER, 0, 1)];
  for (let difference = 0.001; difference <= 1; difference += 0.001) {
    const spread = Math.sqrt((1 - difference ** 2) / (2 * perArm));
    const seen = difference - zPower * spread;
    if (lowerBound(0.5 + seen / 2, perArm, z) > 0.5) return Number(difference.toFixed(3));
  }
  return null;
}
