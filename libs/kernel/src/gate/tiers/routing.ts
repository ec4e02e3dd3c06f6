// Which tiers a proposal falls in, and what each asks of it.
import type { TierDemand } from '@docket/events';
import type { Path } from '@docket/json';
import type { WorkspaceState } from '../../model/state';
import { secondsAfter } from '../../model/time';
import { policyOf } from '../../rules/policy/compile';
import type { Tier } from '../../rules/policy/tier-policy';
import { bearsOn, type Resource } from '../../rules/resources/resource';
import type { CallAction, PatchAction } from '../action';
import { Denial } from '../denial';
import { needsReview } from './review-rule';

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
