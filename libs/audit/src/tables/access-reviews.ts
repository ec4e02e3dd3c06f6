import type { LedgerEvent } from '@docket/events';
import { bearsOnAccess, emptyState, foldAccess, RowStatuses, type OpenAccessReview } from '@docket/kernel';
import { spaced, type Row, type Table } from './table';

const ENDINGS: Partial<Record<string, string>> = {
  AccessReviewClosed: 'CLOSED',
  AccessReviewCancelled: 'CANCELLED',
};

export const accessReviews: Table = {
  file: 'tables/access-reviews.csv',
  about:
    'Each role and grant in each access review that was open in the period, as it stood when the review or the period ended.',
  facts: [
    ...['event', 'startedAt', 'startedBy', 'reviewStatus', 'endedAt', 'endEvent', 'row', 'kind', 'holder'],
    ...['access', 'resource', 'status', 'verdict', 'reviewer', 'decidedAt', 'verdictEvent'],
  ],
  words: ['title', 'holderName', 'reviewerName', 'verdictReason'],
  reads: (event) => bearsOnAccess(event) || event.type in ENDINGS,
  begin(scope) {
    const state = emptyState();
    /** Of the events that began a review or gave a verdict. */
    const acts = new Map<number, { time: string; actor: string }>();
    /** Kept from its listing, since the state forgets a grant that has ended. */
    const terms = new Map<number, { access: string; resource: string }>();
    let closing: LedgerEvent | undefined;

    function rowsOf(review: OpenAccessReview, time: string, end?: LedgerEvent): Row[] {
      const statuses = new RowStatuses(state, time);
      const start = acts.get(review.id);
      const ofReview = {
        ...{ event: review.id, startedAt: start?.time, startedBy: start?.actor },
        ...{ reviewStatus: ENDINGS[end?.type ?? ''] ?? 'OPEN', endedAt: end?.time, endEvent: end?.position },
      };
      if (review.size === 0) return [ofReview];
      return review.rows().map((row) => {
        const [status, decision] = [statuses.statusOf(row), statuses.verdictOn(row)];
        return {
          ...ofReview,
          ...{ row: row.id, kind: row.kind, holder: row.holder },
          ...(row.kind === 'ROLE' ? { access: row.role } : terms.get(Number(row.id))),
          status: status === 'UNDECIDED' && end ? 'NOT_REVIEWED' : status,
          ...{ verdict: decision?.verdict, reviewer: decision?.reviewer, verdictEvent: decision?.position },
          decidedAt: decision && acts.get(decision.position)?.time,
        };
      });
    }

    return {
      add(event) {
        const { type, position, time, actor, data } = event;
        if (time >= scope.end) return [];
        if (type in ENDINGS) closing = event;
        if (type === 'AccessReviewStarted' || type === 'AccessDecided') acts.set(position, { time, actor });
        if (type === 'AccessRowsListed')
          for (const { id, access, resource } of data.grants.flatMap((each) => state.grants.get(each) ?? []))
            terms.set(id, { access: spaced(access), resource });
        const ended = type === 'AccessReviewCounted' && state.accessReviews.get(data.accessReview);
        const rows = ended && time >= scope.start ? rowsOf(ended, time, closing) : [];
        foldAccess(state, event);
        return rows;
      },
      finish() {
        const last = new Date(Date.parse(scope.end) - 1).toISOString();
        return state.accessReviews.open().flatMap((review) => rowsOf(review, last));
      },
    };
  },
};
