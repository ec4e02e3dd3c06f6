// Where a proposal stands with the people who must agree to it: its reviewers, and the user.
import type { ReactNode } from 'react';
import { plural, Time } from '../ui';
import { approvalsMissing } from './awaited';
import { ReviewLine } from './decided';
import { isPerson } from './names';
import type { Case } from './proposal-case';
import { useNames } from './who';

/** Whether there is more to say than that any one reviewer will do. */
export function hasApprovalsToTell({ reviews, reviewProgress }: Case): boolean {
  if (!reviewProgress) return false;
  return reviews.length > 0 || reviewProgress.tiers.some(({ from, count }) => from !== null || count > 1);
}

export function Approvals({ proposal }: { proposal: Case }): ReactNode {
  const { reviews, reviewProgress } = proposal;
  const tiers = reviewProgress?.tiers ?? [];
  const nameOf = useNames(tiers.some(({ from }) => from?.some(isPerson)));
  const counts = ({ reviewer, position }: Case['reviews'][number]): boolean =>
    tiers.some(({ approvedBy }) => approvedBy.includes(reviewer)) &&
    reviews.findLast((each) => each.reviewer === reviewer)?.position === position;
  return (
    <div className="stack tight">
      {tiers.map((tier) => (
        <p key={tier.tier}>
          <strong>
            {Math.min(tier.approvedBy.length, tier.count)} of {plural(tier.count, 'approval')}
            {approvalsMissing(tier) > 0 && `, ${approvalsMissing(tier)} more needed.`}
          </strong>{' '}
          The risk tier {tier.tier} asks {tier.from?.map((id) => nameOf(id)).join(' or ') ?? 'any reviewer'}.
        </p>
      ))}
      {reviews.map((review) => (
        <div key={review.position}>
          <ReviewLine review={review} proposal={proposal} />
          {reviewProgress && !counts(review) && (
            <p className="muted">
              This no longer counts: its reviewer has since been stopped, or is no longer among those asked.
            </p>
          )}
        </div>
      ))}
    </div>
  );
}

export function UsersAnswer({ proposal }: { proposal: Case }): ReactNode {
  const { confirmation, confirmationDelegated, awaits, outcome } = proposal;
  if (confirmationDelegated) {
    return (
      <p>
        The agent's software was told to ask the user.{' '}
        {confirmation ? (
          <>
            It reported their {confirmation.approved ? 'yes' : 'no'} on <Time value={confirmation.time} />,
            with the call's outcome.
          </>
        ) : outcome ? (
          'The call was closed with no answer from them.'
        ) : (
          'It has reported no answer yet.'
        )}
      </p>
    );
  }
  if (!confirmation) return awaits.includes('CONFIRMATION') && <p>The user has not answered yet.</p>;
  return (
    <p>
      The user said {confirmation.approved ? 'yes' : 'no'} on <Time value={confirmation.time} />.{' '}
      <span className="muted">That is as the agent's software reported it.</span>
    </p>
  );
}
