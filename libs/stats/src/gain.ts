// After Jain and Vedam, "Monitor Accuracy Isn't the Answer" (arXiv 2610.36544).

export interface GainInputs {
  /** The share of runs that are still going at the decision time. The others have ended, and gain nothing. */
  running?: number;
  /** The chance that the live attempt succeeds if left alone. */
  q: number;
  /** The chance that one clean restart succeeds in the remaining budget. */
  p: number;
  /** The share of failures that are alarmed on. */
  tau: number;
  /** The share of successes that are alarmed on. */
  phi: number;
}

export interface Gain {
  rescued: number;
  destroyed: number;
  gain: number;
  /** The p below which restarting harms; null if no alarm can fire. */
  threshold: number | null;
  accuracy: number;
}

/** Holds for one task and runtime, and a restart that is independent of the alarm. */
export function restartGain({ running = 1, q, p, tau, phi }: GainInputs): Gain {
  const [trueAlarms, falseAlarms] = [(1 - q) * tau, q * phi];
  const [rescued, destroyed] = [running * trueAlarms * p, running * falseAlarms * (1 - p)];
  return {
    rescued,
    destroyed,
    gain: rescued - destroyed,
    threshold: trueAlarms + falseAlarms === 0 ? null : falseAlarms / (trueAlarms + falseAlarms),
    accuracy: trueAlarms + q * (1 - phi),
  };
}
