// Where a pending proposal stands with its reviewers.
import { GROUP_PREFIX, Refusal, type LedgerEvent, type TierDemand } from '@docket/events';
import type { PendingProposal } from '../../model/pending-proposal';
import { hasRole } from '../../model/permissions';
import type { Principal, WorkspaceState } from '../../model/state';

type Reviewers = TierDemand['reviewers'];

export function isAmong(
  { from }: NonNullable<Reviewers>,
  principal: Pick<Principal, 'id' | 'roles' | 'groups'>,
): boolean {
  const isNamed = (name: string): boolean =>
    name.startsWith(GROUP_PREFIX)
      ? principal.groups.includes(name.slice(GROUP_PREFIX.length))
      : name === principal.id;
  return hasRole(principal, 'REVIEWER') && (from?.some(isNamed) ?? true);
}

/** With an approving review added. */
export function withReview(
  state: WorkspaceState,
  pending: PendingProposal,
  { actor: reviewer, position }: Pick<LedgerEvent, 'actor' | 'position'>,
): PendingProposal {
  const others = pending.reviews?.filter((review) => review.reviewer !== reviewer) ?? [];
  const reviewed = { ...pending, reviews: [...others, { reviewer, position }] };
  return unreviewedTiers(state, reviewed, pending.tiers).length > 0
    ? reviewed
    : { ...reviewed, isReviewed: true };
}

/** Those of the tiers that ask for more approvals than it holds. */
export function unreviewedTiers(
  state: WorkspaceState,
  pending: Pick<PendingProposal, 'reviews'>,
  tiers: readonly TierDemand[],
): TierDemand[] {
  return tiers.filter(
    (tier) =>
      tier.reviewSeconds !== undefined &&
      approversIn(state, pending, tier).length < (tier.reviewers?.count ?? 1),
  );
}

/** The reviewers whose approvals count in a tier. */
export function approversIn(
  state: WorkspaceState,
  { reviews = [] }: Pick<PendingProposal, 'reviews'>,
  { reviewers = { count: 1 } }: TierDemand,
): string[] {
  return reviews.flatMap((review) => (stillCounts(state, review, reviewers) ? review.reviewer : []));
}

/** Why a reviewer cannot give a verdict on it, if they cannot. Having approved it, they can still reject it. */
export function reviewerRefusal(
  state: WorkspaceState,
  { id, tiers, reviews = [] }: PendingProposal,
  principal: Principal,
  approves: boolean,
): Refusal | undefined {
  const asking = tiers.filter(({ reviewSeconds }) => reviewSeconds !== undefined);
  if (!asking.some(({ reviewers }) => !reviewers || isAmong(reviewers, principal))) {
    const named = new Set(asking.flatMap(({ reviewers }) => reviewers?.from ?? []));
    return new Refusal('FORBIDDEN', `Proposal ${id} is for ${[...named].join(' or ')} to review.`);
  }
  const earlier = reviews.find(({ reviewer }) => reviewer === principal.id);
  if (!approves || !earlier || wasStoppedSince(state, earlier)) return undefined;
  return new Refusal('CONFLICT', `You have already approved proposal ${id}. It waits for another reviewer.`);
}

/** An approval goes when its reviewer is stopped, or is no longer among those whom the tier names. */
function stillCounts(
  state: WorkspaceState,
  review: { reviewer: string; position: number },
  reviewers: NonNullable<Reviewers>,
): boolean {
  const principal = state.principals.get(review.reviewer);
  return principal !== undefined && isAmong(reviewers, principal) && !wasStoppedSince(state, review);
}

function wasStoppedSince(
  { lastStops }: WorkspaceState,
  { reviewer, position }: { reviewer: string; position: number },
): boolean {
  return (lastStops.get(reviewer) ?? 0) > position;
}
