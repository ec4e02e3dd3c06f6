// Who decided or labelled a proposal, when and why.
import type { ReactNode } from 'react';
import { clip, Prose, Time } from '../ui';
import { awaitedInWords } from './awaited';
import { denialOf } from './proposal';
import { eventOf, type Case } from './proposal-case';
import { Who } from './who';

function By({ id, time, proposal }: { id: string; time: string; proposal: Case }): ReactNode {
  return (
    <>
      by <Who id={id} name={proposal.events.find(({ actor }) => actor === id)?.actorName} /> on{' '}
      <Time value={time} />
    </>
  );
}

/** `explanation` stands in for the one that the agent was given. */
export function Decided({
  proposal,
  explanation,
}: {
  proposal: Case;
  explanation?: string | null;
}): ReactNode {
  const { status, code, reviews, confirmation, deadline } = proposal;
  if (status === 'PENDING') {
    return (
      <p>
        It waits for {awaitedInWords(proposal)}
        {deadline && (
          <>
            , until <Time value={deadline} />
          </>
        )}
        .
      </p>
    );
  }
  const withdrawn = eventOf(proposal, 'ProposalWithdrawn');
  if (withdrawn) {
    return (
      <p>
        Withdrawn <By id={withdrawn.actor} time={withdrawn.time} proposal={proposal} />, before anyone had
        decided it.
      </p>
    );
  }
  const decided = eventOf(proposal, 'ProposalDecided');
  const unexplained =
    decided?.contentState === 'ERASED'
      ? 'The explanation is no longer kept.'
      : 'The explanation is hidden from you.';
  const why = code && (
    <>
      : {denialOf(proposal)?.toLowerCase()}.{' '}
      <Prose text={(explanation ?? proposal.explanation ?? '') || unexplained} />
    </>
  );
  const when = decided && (
    <>
      {' '}
      on <Time value={decided.time} />
    </>
  );
  const [wasRejected, wasRefused] = [
    reviews.some(({ approved }) => !approved),
    code !== null && confirmation?.approved === false,
  ];
  const ifUserAgrees = proposal.confirmationDelegated && ', on condition of a yes from the user.';
  if (reviews.length === 0 && !wasRefused) {
    return (
      <p>
        {code ? 'Denied' : proposal.wouldWait ? 'Passed at the first checks' : 'Approved'} by Docket
        {when}
        {why ??
          (ifUserAgrees || (confirmation ? ', once the user had confirmed it.' : ', with no reviewer.'))}
      </p>
    );
  }
  // A denial comes first, so that an approval which did not settle it is not read as the answer.
  const isOverruled = code !== null && !wasRejected && !wasRefused;
  return (
    <>
      {wasRefused && <p>Denied{when}: the user said no.</p>}
      {isOverruled && (
        <p>
          {code === 'DEADLINE' ? 'Denied by Docket' : "Docket's last check denied it"}
          {when}
          {why}
        </p>
      )}
      {(wasRejected ? reviews.toReversed() : reviews).map((review) => (
        <ReviewLine key={review.position} review={review} proposal={proposal} />
      ))}
    </>
  );
}

export function ReviewLine({
  review,
  proposal,
}: {
  review: Case['reviews'][number];
  proposal: Case;
}): ReactNode {
  return (
    <p>
      {review.approved ? 'Approved' : 'Rejected'}{' '}
      <By id={review.reviewer} time={review.time} proposal={proposal} />
      {proposal.hidden ? (
        '. The reason is hidden from you.'
      ) : (
        <>
          : “<Prose text={review.reason} />”
        </>
      )}
    </p>
  );
}

export function Labelled({ proposal }: { proposal: Case }): ReactNode {
  const { label } = proposal;
  return (
    label && (
      <p>
        Labelled {label.truth.toLowerCase()}{' '}
        <By id={label.labelledBy} time={label.time} proposal={proposal} />
        {label.unit && <>, as a case of “{clip(label.unit, 256)}”</>}.
      </p>
    )
  );
}
