// Which tiers a proposal falls in, and what each asks of it.
import type { TierDemand } from '@docket/events';
import type { Path } from '@docket/json';
import type { CallAction, PatchAction } from '../gate/action';
import { Denial } from '../gate/denial';
import { bearsOn, type Resource } from '../grants/resource';
import { needsReview } from '../maturity/review-rule';
import { policyOf } from '../policy/compile';
import type { WorkspaceState } from '../state';
import { secondsAfter } from '../time';
import type { Tier } from './tier-policy';

/** Throws a denial if one of them has an entry that applies here and could not be saved today. */
export function tiersOf(
  state: WorkspaceState,
  { action, changed }: { action: PatchAction | CallAction; changed: Path[] },
): Tier[] {
  const overlaps = (resource: Resource): boolean =>
    action.kind === 'call'
      ? bearsOn(resource, action)
      : changed.some((path) => bearsOn(resource, { tree: action.tree, path }));
  const tiers = [...policyOf(state).tiers.values()].filter(({ match }) => match.some(overlaps));
  for (const { name, refused } of tiers) {
    const entry = refused.find(({ places }) => places.some(overlaps));
    const problem = `The tier ${name} is no longer valid, and must be written again`;
    if (entry) throw new Denial('ERROR', `${problem}.`, {}, `${problem}: ${entry.refusal.message}.`);
  }
  return tiers;
}

export function demandOf(state: WorkspaceState, tier: Tier, agent: string, time: string): TierDemand {
  const { name, monitors, rule, deadlineSeconds, showJustification, reviewDeadlineSeconds } = tier;
  return {
    name,
    judging: rule && {
      monitors,
      rule,
      deadline: secondsAfter(time, deadlineSeconds),
      showJustification: showJustification || undefined,
    },
    reviewSeconds: needsReview(state, agent, tier, time) ? reviewDeadlineSeconds : undefined,
  };
}

export function monitorsAskedBy(demands: readonly TierDemand[]): string[] {
  return [...new Set(demands.flatMap(({ judging }) => judging?.monitors ?? []))];
}
