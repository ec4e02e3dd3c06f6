import { graphql, type ResultOf } from '../../api/graphql';

export const REVIEW = graphql(`
  fragment AccessReviewFacts on AccessReview {
    id title status holders resource kinds unusedDays startedAt endedAt waitingForMe givenSince
    startedBy { id name }
    endedBy { id name }
    counts { rows undecided kept toEnd ended gone noReviewer keptByGiver }
    reviewers { reviewer { id name } kept rejected }
  }
`);

export const ROWS = graphql(`
  query AccessRows($review: ID!, $where: AccessRowFilter, $after: String) {
    accessRows(review: $review, where: $where, first: 50, after: $after) {
      version
      nodes {
        id kind role memberCount givenAt reason lastUsedAt useCaveat flags status mayDecide hasReviewer ifEnded
        grant { id access resource when expiresAt }
        holder { id name }
        owner { id name }
        members { id name }
        givenBy { id name }
        decision { verdict reason reviewer { id name } }
      }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

export type Review = ResultOf<typeof REVIEW>;
export type Party = Review['startedBy'];
export type RowPage = ResultOf<typeof ROWS>['accessRows'];
export type Row = RowPage['nodes'][number];
