// Who decided or labelled a proposal, when and why.
import type { ReactNode } from 'react';
import { clip, Prose, Time } from '../ui';
import { DENIALS } from './proposal';
import { awaitsReview, eventOf, type Case } from './proposal-case';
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
  const { status, code, review, deadline } = proposal;
  if (status === 'PENDING') {
    return (
      <p>
        It waits for {awaitsReview(proposal) ? 'a reviewer' : 'its monitors'}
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
      : {DENIALS[code].toLowerCase()}.{' '}
      <Prose text={(explanation ?? proposal.explanation ?? '') || unexplained} />
    </>
  );
  if (!review) {
    return (
      <p>
        {code ? 'Denied' : proposal.wouldWait ? 'Passed at the first checks' : 'Approved'} by Docket
        {decided && (
          <>
            {' '}
            on <Time value={decided.time} />
          </>
        )}
        {why ?? ', with no reviewer.'}
      </p>
    );
  }
  return (
    <>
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
      {review.approved && why && <p>Docket's last check then denied it{why}</p>}
    </>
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
