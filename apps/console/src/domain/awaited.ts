// What a pending proposal still waits for, in words.
import type { Schema } from '../api/graphql';
import { plural } from '../ui/format';

interface TierReview {
  count: number;
  approvedBy: string[];
}

interface Waiting {
  awaits: Schema<'Approver'>[];
  reviewProgress?: { tiers: TierReview[] } | null;
}

export function approvalsMissing({ count, approvedBy }: TierReview): number {
  return Math.max(0, count - approvedBy.length);
}

/** Follows "It waits for". A monitor is not told, and is itself what is waited for. */
export function awaitedInWords({ awaits, reviewProgress }: Waiting): string {
  const words: Record<Schema<'Approver'>, string> = {
    MONITORS: 'its monitors',
    REVIEW: reviewersInWords(reviewProgress?.tiers ?? []),
    CONFIRMATION: "the user's confirmation",
  };
  return new Intl.ListFormat('en-GB').format(awaits.map((each) => words[each])) || words.MONITORS;
}

function reviewersInWords(tiers: TierReview[]): string {
  if (tiers.length === 0) return 'review';
  const missing = Math.max(1, ...tiers.map(approvalsMissing));
  // Two tiers may name different people.
  const bound = tiers.filter(approvalsMissing).length > 1 && missing > 1 ? 'at least ' : '';
  if (tiers.some(({ approvedBy }) => approvedBy.length > 0))
    return missing === 1 ? 'another reviewer' : `${bound}${missing} more reviewers`;
  return missing === 1 ? 'a reviewer' : bound + plural(missing, 'reviewer');
}
