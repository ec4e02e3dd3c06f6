// Which of an agent's proposals people look at: before they are approved, or afterwards.
import { policyOf } from '../../gate/policy';
import type { Tier } from '../../gate/stages/tiers';
import type { WorkspaceState } from '../../model/state';
import { secondsAfter } from '../../model/time';

export function needsReview(state: WorkspaceState, agent: string, tier: Tier, time: string): boolean {
  if (tier.review !== 'untilMature') return tier.review === 'always';
  const track = state.maturity.track(agent, tier.name);
  if (track.status !== 'MATURE') return true;
  // Missing labels must not flatter. The oldest one falls due first.
  for (const { drawnAt, truth } of state.maturity.queueOf(track)) {
    if (drawnAt !== undefined && !truth) return secondsAfter(drawnAt, tier.reviewDeadlineSeconds) <= time;
  }
  return false;
}

/** The tiers in which this draw picks a proposal of the agent's. With no draw on record, any of them does. */
export function tiersSampling(state: WorkspaceState, agent: string, draw = 0): string[] {
  return state.maturity
    .tracksOf(agent)
    .filter(({ tier: name, status }) => {
      const tier = policyOf(state).tiers.get(name);
      return status === 'MATURE' && tier?.review === 'untilMature' && draw < tier.maturity.sampleRate;
    })
    .map(({ tier }) => tier);
}

/** Whether a submission needs a random draw. */
export function samplesProposals(state: WorkspaceState): boolean {
  return policyOf(state).hasMaturingTier;
}
