import { graphql, type ResultOf } from '../../api/graphql';
import { GRANT } from '../../domain/grant';
import { CASE } from '../../domain/proposal-case';
import { REASON } from '../../domain/reasons';

export const PROPOSAL_DETAILS = graphql(
  `
    query ProposalDetails($id: ID!) {
      proposal(id: $id) {
        ...ProposalCase
        position fullExplanation policyVersion schema invariant card attempt claimed
        remembered { position name values key value unknown failure }
        revertedBy { time by byName inPart }
        budgets { position budget amount per }
        reasons { ...ReasonInFull }
        allowedBy { ...GrantInWords }
        deniedBy { ...GrantInWords }
        events { position time type actor actorName sentence data hiddenFields content contentState }
      }
    }
  `,
  [CASE, GRANT, REASON],
);

type Answer = NonNullable<ResultOf<typeof PROPOSAL_DETAILS>['proposal']>;

/** The two selections of `events` come as two lists, and are one. */
export type ProposalDetails = Omit<Answer, 'events'> & { events: Answer['events'][number][] };

export type Reason = ProposalDetails['reasons'][number];

export { eventOf } from '../../domain/proposal-case';
