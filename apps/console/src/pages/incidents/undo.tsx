import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql, type ResultOf } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { usePrincipals } from '../../api/principals';
import { nodeAddress } from '../../domain/trees';
import { Who } from '../../domain/who';
import { useSession } from '../../session/session';
import { Card, count, DataTable, Empty, Loaded, Status, Time, type Column } from '../../ui';
import { UndoButton } from '../trees/undo';
import { patches, useUndoOutcome } from '../trees/undo-outcome';

const PATCHES = graphql(`
  query IncidentPatches($id: ID!) { incident(id: $id) { patches { agent tree proposals firstAt lastAt undone undoneInPart } } }
`);

type Group = NonNullable<ResultOf<typeof PATCHES>['incident']>['patches'][number];

export function IncidentUndo({ incident }: { incident: string }): ReactNode {
  const mayUndo = useSession().can('operate');
  const [outcome, onUndone] = useUndoOutcome(incident);
  const principals = usePrincipals().data;
  const standingOf = (agent: string): string | undefined =>
    principals?.find(({ id }) => id === agent)?.ownStanding;
  const action: Column<Group> = {
    header: 'Action',
    right: true,
    cell: ({ agent, tree, proposals, undone }) =>
      undone < proposals.length && (
        <UndoButton
          id={`undo ${agent} ${tree}`}
          size="xs"
          aria-label={`Undo what ${agent} wrote to ${tree}`}
          {...{ agent, tree, proposals, onUndone }}
        >
          Undo
        </UndoButton>
      ),
  };
  return (
    <div className="stack">
      {outcome}
      <Card
        title="What agents wrote to trees"
        description={`The applied patches in this incident’s scope. ${mayUndo ? 'Suspend an agent first, or it may write again.' : 'An operator can undo them.'} Tool calls cannot be undone from here.`}
        flush
      >
        <Loaded query={useApi(PATCHES, { id: incident })}>
          {({ incident: found }) => (
            <DataTable
              label="Patches by agent and tree"
              rows={found?.patches ?? []}
              rowKey={({ agent, tree }) => `${agent} ${tree}`}
              empty={
                <Empty title="No patch in its scope changed a tree">
                  To take in more, widen the scope under “Record and deadline”.
                </Empty>
              }
              columns={[
                {
                  header: 'Agent',
                  cell: ({ agent }) => (
                    <>
                      <Who id={agent} /> {standingOf(agent) && <Status value={standingOf(agent) ?? ''} />}
                    </>
                  ),
                },
                { header: 'Tree', cell: ({ tree }) => <Link to={nodeAddress(tree)}>{tree}</Link> },
                {
                  header: 'Wrote',
                  cell: ({ proposals, undone, undoneInPart }) => (
                    <>
                      {patches(proposals.length)}
                      <div className="muted small">
                        {undoneInWords(proposals.length, undone, undoneInPart)}
                      </div>
                    </>
                  ),
                },
                { header: 'First', secondary: true, cell: ({ firstAt }) => <Time value={firstAt} /> },
                { header: 'Last', secondary: true, cell: ({ lastAt }) => <Time value={lastAt} /> },
                ...(mayUndo ? [action] : []),
              ]}
            />
          )}
        </Loaded>
      </Card>
    </div>
  );
}

function undoneInWords(all: number, undone: number, inPart: number): string {
  if (undone === all) return 'All undone';
  if (undone + inPart === 0) return 'None undone';
  const counts = { undone, 'undone in part': inPart, 'not undone': all - undone - inPart };
  return Object.entries(counts)
    .flatMap(([state, number]) => (number > 0 ? `${count(number)} ${state}` : []))
    .join(', ');
}
