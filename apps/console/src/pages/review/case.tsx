import { Alert } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { Judgments } from '../../domain/judgments';
import { actionTitle } from '../../domain/proposal';
import { SecretsNote } from '../../domain/secrets-note';
import { Who } from '../../domain/who';
import { Card, changeOf, clip, Difference, Facts, JsonView, Prose, Status, Time } from '../../ui';
import type { Item } from './queries';

/** All that a reviewer needs to decide one proposal. `children` are the buttons. */
export function Case({
  item: { proposal, tiers, deadline, difference },
  children,
}: {
  item: Item;
  children: ReactNode;
}): ReactNode {
  const { id, agent, tree, justification, judgments, reference, outcome } = proposal;
  const isPartial =
    difference &&
    (difference.changeCount > difference.changes.length ||
      difference.changes.some(({ before, after }) => before.tooLarge || after.tooLarge));
  return (
    <Card
      title={actionTitle(proposal)}
      description={
        <>
          <Link to={`/decisions/${id}`}>Proposal {id}</Link>, by <Who id={agent} /> on{' '}
          <Time value={proposal.time} />
        </>
      }
      actions={children}
    >
      {difference?.stale && (
        <Alert color="yellow" role="note">
          A value that it touches has changed since it was proposed, so it can no longer pass.
        </Alert>
      )}
      {tree !== null && difference && (
        <Difference changes={difference.changes.map(changeOf)} total={difference.changeCount} />
      )}
      {tree !== null && (!difference || isPartial || difference.stale) && (
        <JsonView label="The patch" value={proposal.patch} />
      )}
      {tree === null && <JsonView label="Arguments" value={proposal.args ?? {}} />}
      <SecretsNote secrets={proposal.secrets} tree={tree} />
      {justification && (
        <figure className="quote">
          <figcaption className="muted small">The agent's own justification</figcaption>
          <Prose text={justification} />
        </figure>
      )}
      <Facts
        items={{
          Tier: tiers.join(', '),
          Reference: reference && clip(reference),
          Monitors: judgments.length > 0 && <Judgments judgments={judgments} />,
          Outcome: outcome && <Status value={outcome} />,
          Deadline: (
            <>
              <Time value={deadline} />
              <div className="muted">
                {difference
                  ? 'After that it is denied, and counts against the agent.'
                  : 'After that its agent is reviewed again, until this has a label.'}
              </div>
            </>
          ),
        }}
      />
    </Card>
  );
}
