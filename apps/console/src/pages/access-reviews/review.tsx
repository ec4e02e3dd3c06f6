import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { graphql } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { activityPath } from '../../domain/activity';
import { Answer } from '../../domain/answer';
import { DownloadButton } from '../../domain/download-button';
import { DialogButton } from '../../forms/dialog';
import { useSession } from '../../session/session';
import { Card, clip, count, Empty, Facts, Loaded, Page, Prose, Status, Time, type Tone } from '../../ui';
import { cancelDialog, closeDialog } from './closing-dialogs';
import { REVIEW, type Review } from './queries';
import { PartyName } from './row-cells';
import { Rows } from './rows';
import { answerOn, scopeInWords, titleOf } from './words';

const ONE_REVIEW = graphql(
  `
    query AccessReview($id: ID!, $seesReason: Boolean!) {
      accessReview(id: $id) { ...AccessReviewFacts endReason @include(if: $seesReason) }
    }
  `,
  [REVIEW],
);

const BACK = { to: '/access-reviews', label: 'Access reviews' };

export function ReviewPage(): ReactNode {
  const { id = '' } = useParams();
  const { can } = useSession();
  return (
    <Loaded query={useApi(ONE_REVIEW, { id, seesReason: can('investigate') })}>
      {({ accessReview: review }) =>
        review ? (
          <ShownReview key={id} review={review} endReason={review.endReason} />
        ) : (
          <Page title="Access review" back={BACK}>
            <Empty title={`There is no access review ${clip(id, 40)}`} />
          </Page>
        )
      }
    </Loaded>
  );
}

function ShownReview({ review, endReason }: { review: Review; endReason?: string | null }): ReactNode {
  const { can } = useSession();
  const { id, status, counts, startedBy, startedAt, endedBy, endedAt, reviewers } = review;
  const isOpen = status === 'OPEN';
  const isDecided = counts.undecided === counts.noReviewer;
  return (
    <Page
      title={clip(titleOf(review), 200)}
      description={clip(scopeInWords(review), 600)}
      back={BACK}
      badges={<Status value={status} />}
      actions={
        <>
          {can('investigate') && (
            <DownloadButton path={`/exports/access-reviews/${id}.csv`}>Export CSV</DownloadButton>
          )}
          {isOpen && can('operate') && (
            <>
              <DialogButton dialog={() => cancelDialog(review)}>Cancel review</DialogButton>
              <DialogButton variant={isDecided ? 'filled' : 'default'} dialog={() => closeDialog(review)}>
                Close review
              </DialogButton>
            </>
          )}
        </>
      }
    >
      <Answer tone={toneOf(review)} paragraphs={answerOn(review, can('operate'))} />
      {(isOpen || can('investigate')) && <Rows review={review} />}
      <Card
        title="Record"
        actions={
          can('investigate') && <Link to={activityPath({ subject: `access-review:${id}` })}>Every act</Link>
        }
      >
        <Facts
          items={{
            Started: (
              <>
                By <PartyName party={startedBy} /> on <Time value={startedAt} />
              </>
            ),
            Reviewers:
              reviewers.length > 0 &&
              reviewers.map(({ reviewer, kept, rejected }) => (
                <div key={reviewer.id}>
                  <PartyName party={reviewer} /> kept {count(kept)} and rejected {count(rejected)}
                </div>
              )),
            [status === 'CLOSED' ? 'Closed' : 'Cancelled']: endedBy && endedAt && (
              <>
                By <PartyName party={endedBy} /> on <Time value={endedAt} />
              </>
            ),
            Reason: endReason && <Prose text={endReason} />,
          }}
        />
      </Card>
    </Page>
  );
}

function toneOf({ status, counts: { undecided, toEnd } }: Review): Tone {
  if (status === 'CANCELLED') return 'neutral';
  return undecided > 0 || (status === 'CLOSED' && toEnd > 0) ? 'warn' : 'good';
}
