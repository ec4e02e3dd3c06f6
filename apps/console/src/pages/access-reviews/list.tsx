import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { Answer } from '../../domain/answer';
import { useSession } from '../../session/session';
import { Card, clip, DataTable, Empty, Loaded, Page, Pager, plural, Status, Time, usePaging } from '../../ui';
import { REVIEW, type Review } from './queries';
import { StartReviewButton } from './start-dialog';
import { countsInWords, scopeInWords, titleOf } from './words';

const REVIEWS = graphql(
  `
    query AccessReviews($after: String) {
      accessReviews(first: 20, after: $after) {
        nodes { ...AccessReviewFacts }
        pageInfo { hasNextPage endCursor }
      }
    }
  `,
  [REVIEW],
);

export function ReviewList(): ReactNode {
  const { can } = useSession();
  const paging = usePaging('access reviews');
  return (
    <Page
      title="Access reviews"
      description="Check who holds each grant and role, and end what is no longer needed."
      actions={can('operate') && <StartReviewButton />}
    >
      <Loaded query={useApi(REVIEWS, { after: paging.after })}>
        {({ accessReviews: { nodes, pageInfo } }) => (
          <>
            {paging.after === undefined && <Waiting reviews={nodes} />}
            <Card flush>
              <DataTable
                label="Access reviews"
                rows={nodes}
                rowKey={({ id }) => id}
                href={({ id }) => `/access-reviews/${id}`}
                columns={[
                  {
                    header: 'Review',
                    cell: (review) => (
                      <div className="access-row-cell">
                        <Link to={`/access-reviews/${review.id}`}>{clip(titleOf(review), 200)}</Link>
                        <span className="muted small">{clip(scopeInWords(review), 200)}</span>
                      </div>
                    ),
                  },
                  { header: 'Status', cell: ({ status }) => <Status value={status} /> },
                  { header: 'Rows', cell: countsInWords },
                  { header: 'Started', secondary: true, cell: ({ startedAt }) => <Time value={startedAt} /> },
                  {
                    header: 'Ended',
                    secondary: true,
                    cell: ({ endedAt }) => endedAt && <Time value={endedAt} />,
                  },
                ]}
                empty={
                  <Empty
                    title={can('investigate') ? 'Access has never been reviewed' : 'No access review is open'}
                  >
                    An operator starts a review. Reviewers then keep or end each grant and role, and reports
                    cite the result.
                  </Empty>
                }
              />
              <Pager paging={paging} pageInfo={pageInfo} />
            </Card>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Waiting({ reviews }: { reviews: Review[] }): ReactNode {
  const rows = reviews.reduce((sum, { waitingForMe }) => sum + waitingForMe, 0);
  const lead = `${plural(rows, 'row')} ${rows === 1 ? 'waits' : 'wait'} for your verdict.`;
  return rows > 0 && <Answer tone="warn" paragraphs={[lead]} />;
}
