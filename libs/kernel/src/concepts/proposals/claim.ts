// An approval speaks for the rules of its moment, and a claim may come minutes later.
import { findEvent, Refusal, requireEvent, type LedgerEvent, type Payload } from '@docket/events';
import { Denial } from '../../gate/context/denial';
import type { Passed } from '../../gate/gate';
import type { PendingProposal } from '../../model/pending-proposal';
import type { WorkspaceState } from '../../model/state';
import { verdictIn } from './pending-evolution';
import { recheck } from './recheck';

/**
 * Refuses the claim of a call that would not be approved as things now stand. The state holds no history,
 * so this takes the proposal's events. Call it once the kernel has accepted the claim itself. Gives the shares
 * that the claim must take, of budgets that are new or whose window has passed.
 */
export function checkStillApproved(
  state: WorkspaceState,
  events: readonly LedgerEvent[],
  time: string,
): Passed['shares'] {
  if (requireEvent(events, 'ProposalDecided').data.shadow) return [];
  const submitted = requireEvent(events, 'ProposalSubmitted');
  try {
    const isClaimed = findEvent(events, 'CallClaimed') !== undefined;
    return recheck(state, approvalsIn(state, events), submitted, time, isClaimed).shares;
  } catch (error) {
    if (!(error instanceof Denial)) throw error;
    throw new Refusal(
      'FORBIDDEN',
      `Proposal ${submitted.position} would no longer be approved. ${error.message}`,
    );
  }
}

export function withSharesTaken(
  claim: Payload<'CallClaimed'>,
  shares: Passed['shares'],
): Payload<'CallClaimed'> {
  if (shares.length === 0) return claim;
  const budgets = shares.map(([budget]) => budget);
  return {
    ...claim,
    data: { ...claim.data, budgets },
    content: { shares: shares.map(([, share]) => share) },
  };
}

/** The judgments, reviews and confirmation that it holds. What its tiers asked then no longer matters, only what they ask now. */
function approvalsIn(state: WorkspaceState, events: readonly LedgerEvent[]): PendingProposal {
  const { position: id, data } = requireEvent(events, 'ProposalSubmitted');
  const { tiers = [], invited = [] } = findEvent(events, 'ProposalRouted')?.data ?? {};
  const verdicts = events.flatMap((event) =>
    event.type === 'JudgmentGiven' || event.type === 'RuleJudged' ? verdictIn(event) : [],
  );
  const reviews = events.flatMap(({ type, actor: reviewer, position }) =>
    type === 'ProposalReviewed' ? { reviewer, position } : [],
  );
  return {
    id,
    agent: data.agent,
    isDrill: false,
    tiers: tiers.map(({ name, reviewSeconds }) => ({ name, reviewSeconds })),
    invited,
    verdicts,
    // A reviewer who was stopped may have approved twice.
    reviews: [...new Map(reviews.map((review) => [review.reviewer, review])).values()],
    isReviewed: reviews.length > 0 || undefined,
    confirmation: findEvent(events, 'ProposalConfirmed')?.position,
    delegation: findEvent(events, 'ConfirmationDelegated')?.position,
    discounted: verdicts
      .filter(({ monitor, position }) => (state.lastStops.get(monitor) ?? 0) > position)
      .map(({ monitor }) => monitor),
  };
}
