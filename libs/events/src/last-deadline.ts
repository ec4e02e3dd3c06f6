import type { TierDemand } from './types/tiers';

/** The last deadline of the tiers that asked any of the monitors. */
export function lastDeadline(tiers: readonly TierDemand[], monitors: readonly string[]): string | undefined {
  return tiers
    .flatMap(({ judging }) => (judging?.monitors.some((id) => monitors.includes(id)) ? judging.deadline : []))
    .sort()
    .at(-1);
}
