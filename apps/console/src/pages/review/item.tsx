import { Alert, Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useApi } from '../../api/hooks';
import { Approvals, hasApprovalsToTell, UsersAnswer } from '../../domain/approvals';
import { Asked } from '../../domain/asked';
import { LeadUpToProposal } from '../../domain/conversation/lead-up';
import { Decided, Labelled } from '../../domain/decided';
import { Judgments } from '../../domain/judgments';
import { summarize, Marks } from '../../domain/proposal';
import { awaitsReview, CASE_BY_ID, useDifference, type Case } from '../../domain/proposal-case';
import { useVerdictDialog, useVerdicts, type Receipt } from '../../domain/verdict-dialogs';
import { Who } from '../../domain/who';
import { useSession } from '../../session/session';
import { Card, clip, Empty, Facts, Loaded, Prose, Status, Time } from '../../ui';
import type { QueueKind } from './queues';
import { useKeptFocus, useShortcuts } from './keyboard';

interface ItemProps {
  kind: QueueKind;
  deadline: string | undefined;
  onDone: (receipt: Receipt) => void;
}

/** A move may not have been drawn yet when the next key comes. */
export function itemInAddress(): string | undefined {
  return new URLSearchParams(location.search).get('item') || undefined;
}

/** It is asked for by its id, so it stays whatever becomes of the queue. */
export function Item({ id, ...props }: ItemProps & { id: string }): ReactNode {
  return (
    <Loaded query={useApi(CASE_BY_ID, { id })} rows={8}>
      {({ proposal }) =>
        proposal ? (
          <ItemCard proposal={proposal} {...props} />
        ) : (
          <Card flush>
            <Empty title={`There is no proposal ${clip(id, 20)} in this workspace`} />
          </Card>
        )
      }
    </Loaded>
  );
}

function ItemCard({ proposal, kind, deadline, onDone }: ItemProps & { proposal: Case }): ReactNode {
  const { id, agent, status, tiers, judgments, reference, outcome, label, onBehalfOf, confirmation, awaits } =
    proposal;
  const { can, me } = useSession();
  const difference = useDifference(proposal);
  const isLabelled = kind.name === 'labels' && label !== null;
  const isWaiting = kind.name === 'labels' ? status !== 'PENDING' && !isLabelled : awaitsReview(proposal);
  const verdicts = useVerdicts(proposal);
  const choices = isWaiting ? kind.choices.filter(({ verdict }) => verdicts.includes(verdict)) : [];
  const offered = choices.map(({ verdict }) => verdict);
  const give = useVerdictDialog(proposal, offered, onDone);
  useShortcuts(
    Object.fromEntries(
      choices.map(({ key, verdict }) => [key, () => itemInAddress() === id && give(verdict)]),
    ),
  );
  useKeptFocus();

  const hasApproved = proposal.reviewProgress?.tiers.some(({ approvedBy }) => approvedBy.includes(me.id));
  const until = isWaiting && (proposal.deadline ?? deadline);
  return (
    <Card
      title={summarize(proposal)}
      description={
        <>
          <Link to={`/decisions/${id}`}>Proposal {id}</Link>, by <Who id={agent} /> on{' '}
          <Time value={proposal.time} /> <Marks proposal={proposal} />
        </>
      }
    >
      {!isWaiting && (
        <Alert color="yellow" title={whyNoVerdict(proposal)}>
          {isLabelled ? <Labelled proposal={proposal} /> : <Decided proposal={proposal} />}
        </Alert>
      )}
      <Loaded query={difference}>{(loaded) => <Asked proposal={proposal} difference={loaded} />}</Loaded>
      <Facts
        items={{
          'Acting for': onBehalfOf !== null && <Prose text={onBehalfOf} limit={200} />,
          Reviewers: hasApprovalsToTell(proposal) && <Approvals proposal={proposal} />,
          "User's answer": (confirmation !== null ||
            proposal.confirmationDelegated ||
            awaits.includes('CONFIRMATION')) && <UsersAnswer proposal={proposal} />,
          'Risk tier': tiers.length > 0 && tiers.join(', '),
          Reference: reference && <Prose text={reference} limit={300} />,
          Monitors: judgments.length > 0 && <Judgments judgments={judgments} />,
          Outcome: outcome && <Status value={outcome} />,
          Deadline: until && (
            <>
              <Time value={until} />
              <div className="muted">{kind.afterDeadline}</div>
            </>
          ),
        }}
      />
      {proposal.conversation && <LeadUpToProposal id={id} />}
      {isWaiting && (
        <div className="row verdicts">
          {choices.map(({ verdict, label: words, key, color }) => (
            <Button
              key={key}
              color={color}
              aria-keyshortcuts={key}
              aria-haspopup="dialog"
              disabled={difference.data === undefined}
              onClick={() => give(verdict)}
            >
              {words}
            </Button>
          ))}
          {hasApproved && (
            <span className="muted">You have approved this. It waits for another reviewer.</span>
          )}
          {choices.length === 0 && !hasApproved && (
            <span className="muted">
              {can('review') ? 'This is for another reviewer to decide.' : 'Only a reviewer can decide this.'}
            </span>
          )}
        </div>
      )}
    </Card>
  );
}

function whyNoVerdict({ status, reviews }: Case): string {
  if (status !== 'PENDING') return 'This no longer waits';
  return reviews.length > 0 ? 'Its reviewers have approved this' : 'This takes no verdict here yet';
}
