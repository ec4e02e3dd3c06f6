import { graphql, type ResultOf } from '../../api/graphql';
import { JUDGMENT } from '../../domain/judgments';
import { PROPOSAL_ROW } from '../../domain/proposal';

const CASE = graphql(
  `fragment ReviewCase on Proposal { ...ProposalRow justification secrets outcome judgments { ...JudgmentInWords } }`,
  [PROPOSAL_ROW, JUDGMENT],
);

export const REVIEWS = graphql(
  `
    query ReviewsWaiting($after: String) {
      queue: reviewQueue(first: 20, after: $after) {
        nodes {
          tiers deadline proposal { ...ReviewCase }
          difference { stale changeCount changes { path before { exists value tooLarge } after { exists value tooLarge } } }
        }
        pageInfo { hasNextPage endCursor }
      }
    }
  `,
  [CASE],
);

export const LABELS = graphql(
  `
    query LabelsWaiting($after: String) {
      queue: labelQueue(first: 20, after: $after) {
        nodes { tiers deadline proposal { ...ReviewCase } }
        pageInfo { hasNextPage endCursor }
      }
    }
  `,
  [CASE],
);

type ReviewItem = ResultOf<typeof REVIEWS>['queue']['nodes'][number];

/** Of either queue. Only one that waits for approval has a difference. */
export type Item = Omit<ReviewItem, 'difference'> & Partial<ReviewItem>;
