import type { Maturity } from '@docket/contract';
import { needsReview, policyOf, versionOf, type Tier, type WorkspaceState } from '@docket/kernel';
import { cleanLabelsNeeded, logMaturityEvidence, suspicionLimit } from '@docket/stats';

export type MaturityFigures = Omit<Maturity, 'changes'>;

export function maturityFigures(
  state: WorkspaceState,
  time: string,
  agent: string,
  tier: Tier,
): MaturityFigures {
  const track = state.maturity.track(agent, tier.name);
  const { tolerance, alpha } = tier.maturity;
  return {
    ...track,
    version: versionOf(state, `maturity:${agent}/${tier.name}`),
    tolerance,
    alpha,
    evidence: Math.min(Math.exp(logMaturityEvidence(track, tolerance)), Number.MAX_VALUE),
    evidenceNeeded: 1 / alpha,
    cleanLabelsNeeded: track.status === 'MATURE' ? 0 : cleanLabelsNeeded(track, tier.maturity),
    suspicionLimit: suspicionLimit(tier.maturity),
    awaitingLabels: [...state.maturity.queueOf(track)].filter(({ truth }) => !truth).length,
    alwaysReviewed: tier.review === 'always',
    reviewed: needsReview(state, agent, tier, time),
  };
}

/** Of each agent that has had a proposal picked in a tier that is still in the policy. */
export function allMaturityFigures(state: WorkspaceState, time: string): MaturityFigures[] {
  return state.maturity.allTracks().flatMap(({ agent, tier: name }) => {
    const tier = policyOf(state).tiers.get(name);
    return tier ? maturityFigures(state, time, agent, tier) : [];
  });
}

/** While it is immature an agent is told each verdict anyway. Once it is mature, its counts follow hidden samples. */
export function asSeenByItsAgent(figures: MaturityFigures): MaturityFigures {
  if (figures.status !== 'MATURE') return figures;
  return { ...figures, labels: null, bad: null, awaitingLabels: null, evidence: null };
}
