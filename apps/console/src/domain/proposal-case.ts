// All that a person needs to give a verdict on one proposal.
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { graphql, type ResultOf } from '../api/graphql';
import { request } from '../api/request';
import { useSession } from '../session/session';
import { JUDGMENT } from './judgments';
import { PROPOSAL_ROW } from './proposal';

export const CASE = graphql(
  `
    fragment ProposalCase on Proposal {
      ...ProposalRow
      version explanation deadline tiers justification secrets outcome awaits session onBehalfOf context
      judgments { ...JudgmentInWords }
      reviews { position time reviewer approved reason }
      reviewProgress { mayApprove mayReject tiers { tier from count approvedBy } }
      confirmation { time approved }
      confirmationDelegated
      conversation { position }
      label { time labelledBy truth unit }
      events { time type actor actorName contentState }
    }
  `,
  [PROPOSAL_ROW, JUDGMENT],
);

export const CASE_BY_ID = graphql(`query CaseById($id: ID!) { proposal(id: $id) { ...ProposalCase } }`, [
  CASE,
]);

const DIFFERENCE = graphql(`
  query PatchDifference($id: ID!) {
    proposal(id: $id) {
      difference { applies stale changeCount changes { path before { exists value tooLarge } after { exists value tooLarge } } }
    }
  }
`);

export type Case = ResultOf<typeof CASE>;

/** Null for a call, and for a patch whose before and after the reader is not shown. */
export type PatchDifference = NonNullable<ResultOf<typeof DIFFERENCE>['proposal']>['difference'];

export function useDifference({ id, tree, status }: Case): UseQueryResult<PatchDifference> {
  const isShown = useSession().can('readQueues') && tree !== null;
  const isPending = status === 'PENDING';
  return useQuery<PatchDifference>({
    queryKey: ['difference', id, isPending],
    queryFn: async ({ signal }) =>
      (await request(DIFFERENCE, { id }, { signal })).proposal?.difference ?? null,
    enabled: isShown,
    initialData: isShown ? undefined : null,
    // The past costs the server more, and does not change.
    meta: { live: isPending },
    staleTime: isPending ? 0 : Infinity,
  });
}

export function eventOf<Event extends { type: string }>(
  { events }: { events: Event[] },
  type: string,
): Event | undefined {
  return events.find((event) => event.type === type);
}

export function awaitsReview({ reviewProgress }: Case): boolean {
  return reviewProgress !== null;
}
