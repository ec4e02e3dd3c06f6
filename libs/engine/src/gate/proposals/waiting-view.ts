// Only the kernel knows what a pending proposal still waits for. Once it has moved on, the events will do.
import type { Approver, ReviewProgress } from '@docket/contract';
import { findEvent, type LedgerEvent } from '@docket/events';
import { approversIn, awaitedTiers, confirmDeadline, hasRole, isInReview, reviewerRefusal } from '@docket/kernel';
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

export function awaitedBy(proposalEvents: LedgerEvent[], { workspace }: Caller): Approver[] {
  const routing = findEvent(proposalEvents, 'ProposalRouted')?.data;
  if (!routing || findEvent(proposalEvents, 'ProposalDecided')) return [];
  const { tiers, proposal } = routing;
  const state = workspace.ledger.unsettledState;
  const kept = state.pending.get(proposal);
  const pending = kept?.wait && kept;
  const confirmation = findEvent(proposalEvents, 'ProposalConfirmed')?.position;
  const isJudging = pending ? awaitedTiers(state, pending).length > 0 : tiers.some(({ judging }) => judging);
  const isReviewing = !pending?.isReviewed && tiers.some(({ reviewSeconds }) => reviewSeconds !== undefined);
  const awaited: [Approver, boolean][] = [
    ['MONITORS', isJudging && !findEvent(proposalEvents, 'ReviewRequested')],
    ['REVIEW', isReviewing],
    ['CONFIRMATION', confirmDeadline({ tiers, confirmation }) !== undefined],
  ];
  return awaited.flatMap(([what, isAwaited]) => (isAwaited ? what : []));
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
