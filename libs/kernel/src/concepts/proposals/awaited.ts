import { confirmDeadline, isPutToReview, type PendingProposal } from '../../model/pending-proposal';
import type { WorkspaceState } from '../../model/state';
import { awaitedTiers } from './tally';

export const APPROVERS = ['MONITORS', 'REVIEW', 'CONFIRMATION'] as const;
export type Approver = (typeof APPROVERS)[number];

/** All whose approval a pending proposal still needs. */
export function awaitedBy(state: WorkspaceState, pending: PendingProposal): Approver[] {
  const isAwaited: Record<Approver, boolean> = {
    MONITORS: awaitedTiers(state, pending).length > 0,
    REVIEW: isPutToReview(pending) && !pending.isReviewed,
    CONFIRMATION: confirmDeadline(pending) !== undefined,
  };
  return APPROVERS.filter((approver) => isAwaited[approver]);
}
