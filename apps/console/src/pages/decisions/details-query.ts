import { graphql, type ResultOf } from '../../api/graphql';
import { GRANT } from '../../domain/grant';
import { JUDGMENT } from '../../domain/judgments';
import { PROPOSAL_ROW } from '../../domain/proposal';

export const PROPOSAL_DETAILS = graphql(
  `
    query ProposalDetails($id: ID!) {
      proposal(id: $id) {
        ...ProposalRow
        position explanation fullExplanation deadline policyVersion schema invariant card tiers justification secrets attempt claimed outcome
        reasons { stage rule path }
        allowedBy { ...GrantInWords }
        deniedBy { ...GrantInWords }
        judgments { ...JudgmentInWords }
        review { time reviewer approved reason }
        label { time labelledBy truth unit }
        events { position time type actor actorName cause data hiddenFields content contentState }
      }
    }
  `,
  [PROPOSAL_ROW, GRANT, JUDGMENT],
);

export type ProposalDetails = NonNullable<ResultOf<typeof PROPOSAL_DETAILS>['proposal']>;

export type Reason = ProposalDetails['reasons'][number];

export function eventOf(
  { events }: ProposalDetails,
  type: string,
): ProposalDetails['events'][number] | undefined {
  return events.find((event) => event.type === type);
}
