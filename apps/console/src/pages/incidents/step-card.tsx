import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql, type Schema } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { nodeAddress } from '../../domain/trees';
import { Badge, Card, changeOf, Difference, JsonView, Loaded, Prose, words } from '../../ui';
import { proposalOf, type Step } from './steps';

const TREE_AT = graphql(
  `query TreeAtStep($name: ID!, $position: Position!) { tree(name: $name, at: { position: $position }) { value } }`,
);

const REDECISIONS: Record<Schema<'Redecision'>, ReactNode> = {
  MATCHED: <Badge tone="good">Same when decided again</Badge>,
  DIVERGED: <Badge tone="bad">Differs when decided again</Badge>,
  ERASED: <Badge>Rests on erased content</Badge>,
};

/** For the types whose own names are terms of the ledger. */
const TITLES: Record<string, string> = {
  TransitionOrdered: 'Order given',
  ObserverTransitioned: 'Status changed',
  PrincipalRegistered: 'Registered',
  PrincipalUpdated: 'Profile changed',
  ProposalRouted: 'Risk tier found',
  CallClaimed: 'Call about to run',
  MessageRecorded: 'Message',
  ProposalConfirmed: "The user's answer",
  ConfirmationDelegated: 'Left to the host to ask',
  Remembered: 'Remembered in the session',
  KeyRotated: 'Key replaced',
  KeyOverlapEnded: 'Old key stopped',
  PolicySet: 'Policy saved',
  IncidentRaised: 'Incident opened',
  IncidentScoped: 'Scope changed',
  IncidentNoted: 'Note written',
  IncidentNotified: 'Notification recorded',
  WhatIfKept: 'What-if kept',
  PatchesReverted: 'Patches undone',
};

export function StepCard({
  incident,
  step,
  children,
}: {
  incident: string;
  step: Step;
  children?: ReactNode;
}): ReactNode {
  const { position, summary, tree, event } = step;
  const [isTreeShown, setTreeShown] = useState(false);
  const proposal = proposalOf(step);
  return (
    <Card title={TITLES[event.type] ?? words(event.type)} actions={REDECISIONS[step.redecision]}>
      <p aria-live="polite">
        <Prose key={position} text={summary} />
      </p>
      {!step.inScope && (
        <p className="muted small">
          This is from the conversation around the incident. No figure and no what-if counts it.
        </p>
      )}
      {children}
      {tree && tree.changeCount > 0 && (
        <Difference key={position} total={tree.changeCount} changes={tree.changes.map(changeOf)} />
      )}
      <div className="row small">
        <Link to={`/incidents/${incident}?step=${position}`}>Link to this step (event {position})</Link>
        {proposal && <Link to={`/decisions/${proposal}`}>Open decision {proposal}</Link>}
        {tree && <Link to={nodeAddress(tree.name)}>Open {tree.name} as it is now</Link>}
        {tree && (
          <button
            type="button"
            className="link-button"
            aria-expanded={isTreeShown}
            onClick={() => setTreeShown(!isTreeShown)}
          >
            Show the tree {tree.name}
          </button>
        )}
      </div>
      {tree && isTreeShown && <TreeAt name={tree.name} position={position} isBefore={event.cause === null} />}
    </Card>
  );
}

/** The API never parts an input from its conclusions, so at an input the tree is asked for just before it. */
function TreeAt({
  name,
  position,
  isBefore,
}: {
  name: string;
  position: number;
  isBefore: boolean;
}): ReactNode {
  const query = useApi(
    TREE_AT,
    { name, position: isBefore ? position - 1 : position },
    { live: false, keepPrevious: true },
  );
  return (
    <div className="stack tight" aria-busy={query.isPlaceholderData}>
      <h3>
        {name}, just {isBefore ? 'before' : 'after'} this step
      </h3>
      <Loaded query={query}>
        {({ tree }) => <JsonView label={`The tree ${name}`} value={tree?.value} />}
      </Loaded>
    </div>
  );
}
