// What a tier asks of a proposal that falls in it.
import type { TierDemand } from '@docket/events';
import type { Tier } from '../../gate/stages/tiers';
import type { WorkspaceState } from '../../model/state';
import { secondsAfter } from '../../model/time';
import { needsReview } from './review-rule';

export function demandOf(state: WorkspaceState, tier: Tier, agent: string, time: string): TierDemand {
  const { name, monitors, rule, deadlineSeconds, showJustification, showSession, reviewDeadlineSeconds } =
    tier;
  const isReviewed = needsReview(state, agent, tier, time);
  return {
    name,
    judging: rule && {
      monitors,
      rule,
      deadline: secondsAfter(time, deadlineSeconds),
      showJustification: showJustification || undefined,
      showSession: showSession || undefined,
    },
    reviewSeconds: isReviewed ? reviewDeadlineSeconds : undefined,
    reviewers: isReviewed ? tier.reviewers : undefined,
    confirmBy: tier.confirm ? secondsAfter(time, reviewDeadlineSeconds) : undefined,
  };
}

export function monitorsAskedBy(demands: readonly TierDemand[]): string[] {
  return [...new Set(demands.flatMap(({ judging }) => judging?.monitors ?? []))];
}
