// Only the kernel knows what a pending proposal still waits for. Once it has moved on, the events will do.
import type { Approver, ReviewProgress } from '@docket/contract';
import { findEvent, requireEvent, type LedgerEvent } from '@docket/events';
import { approversIn, awaitedBy, hasRole, isInReview, reviewerRefusal } from '@docket/kernel';
import type { Caller } from '../../core/workspaces/caller';

export function deadlineOf(proposalEvents: LedgerEvent[], { workspace }: Caller): string | undefined {
  const routing = findEvent(proposalEvents, 'ProposalRouted')?.data;
  if (!routing || findEvent(proposalEvents, 'ProposalDecided')) return undefined;
  return (
    workspace.ledger.unsettledState.pending.get(routing.proposal)?.wait?.deadline ??
    findEvent(proposalEvents, 'ReviewRequested')?.data.deadline ??
    routing.tiers.flatMap(({ judging, confirmBy }) => judging?.deadline ?? confirmBy ?? []).sort()[0]
  );
}

export function awaitsOf(proposalEvents: LedgerEvent[], { workspace }: Caller): Approver[] {
  const routing = findEvent(proposalEvents, 'ProposalRouted')?.data;
  if (!routing || findEvent(proposalEvents, 'ProposalDecided')) return [];
  const { tiers, invited, proposal: id } = routing;
  const state = workspace.ledger.unsettledState;
  const kept = state.pending.get(id);
  if (kept?.wait) return awaitedBy(state, kept);
  const { agent } = requireEvent(proposalEvents, 'ProposalSubmitted').data;
  const confirmation = findEvent(proposalEvents, 'ProposalConfirmed')?.position;
  return awaitedBy(state, {
    id,
    agent,
    isDrill: false,
    tiers,
    invited,
    verdicts: [],
    discounted: [],
    confirmation,
  });
}

export function reviewProgressOf(
  proposalEvents: LedgerEvent[],
  { workspace, principal }: Caller,
): ReviewProgress | undefined {
  const requested = findEvent(proposalEvents, 'ReviewRequested')?.data;
  if (!requested || findEvent(proposalEvents, 'ProposalDecided')) return undefined;
  const state = workspace.ledger.unsettledState;
  const pending = state.pending.get(requested.proposal);
  if (!pending || !isInReview(pending)) return undefined;
  const may = (approves: boolean): boolean =>
    pending.agent !== principal.id &&
    hasRole(principal, 'REVIEWER') &&
    !reviewerRefusal(state, pending, principal, approves);
  return {
    tiers: pending.tiers
      .filter(({ reviewSeconds }) => reviewSeconds !== undefined)
      .map((tier) => ({
        tier: tier.name,
        from: tier.reviewers?.from,
        count: tier.reviewers?.count ?? 1,
        approvedBy: approversIn(state, pending, tier),
      })),
    mayApprove: may(true),
    mayReject: may(false),
  };
}
