import { Button, Checkbox } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql, type ResultOf } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { CHANGED_BY, orderAddress } from '../../domain/trees';
import { Who } from '../../domain/who';
import { useSession } from '../../session/session';
import { Badge, Card, clip, Empty, Loaded, Pager, plural, Prose, Time, usePaging } from '../../ui';
import { TREE_CHANGE, TreeDifference } from './difference';
import { UndoButton } from './undo';
import { patches, useUndoOutcome } from './undo-outcome';

const HISTORY = graphql(
  `
    query NodeHistory($tree: ID!, $path: String!, $after: String) {
      treeHistory(tree: $tree, path: $path, first: 10, after: $after) {
        nodes {
          position time kind changedBy changedByName reason path changeCount
          proposal { id revertedBy { inPart } }
          changes { ...ChangeOfTree }
        }
        pageInfo { hasNextPage endCursor }
      }
    }
  `,
  [TREE_CHANGE],
);

/** A change of more places opens on a click. */
const OPEN_PLACES = 3;

type Revision = ResultOf<typeof HISTORY>['treeHistory']['nodes'][number];

interface Place {
  tree: string;
  path: string;
}

export function NodeHistory({ tree, path }: Place): ReactNode {
  const mayUndo = useSession().can('operate');
  const paging = usePaging('history', [tree, path]);
  const [chosen, setChosen] = useState<string[]>([]);
  const [outcome, onUndone] = useUndoOutcome(path);
  // Rows stay where they are while they are being ticked.
  const query = useApi(HISTORY, { tree, path, after: paging.after }, { live: chosen.length === 0 });
  const toggle = (id: string): void =>
    setChosen(chosen.includes(id) ? chosen.filter((each) => each !== id) : [...chosen, id]);
  return (
    <>
      {outcome}
      <Card
        title="History"
        description={`Each change at this node or beneath it, the newest first.${mayUndo ? ' Tick patches to undo them.' : ''}`}
        flush
      >
        <Loaded query={query}>
          {({ treeHistory: { nodes, pageInfo } }) => (
            <>
              {nodes.length === 0 && (
                <Empty
                  title={pageInfo.hasNextPage ? 'No change in this stretch of the ledger' : 'No changes'}
                >
                  {pageInfo.hasNextPage && 'Go to the next page to look further back.'}
                </Empty>
              )}
              <ol className="revisions">
                {nodes.map((revision) => {
                  const { proposal } = revision;
                  return (
                    <li key={revision.position}>
                      {mayUndo && (
                        <div className="revision-tick">
                          {proposal && proposal.revertedBy?.inPart !== false && (
                            <Checkbox
                              aria-label={`Choose decision ${proposal.id}`}
                              checked={chosen.includes(proposal.id)}
                              onChange={() => toggle(proposal.id)}
                            />
                          )}
                        </div>
                      )}
                      <Change revision={revision} tree={tree} path={path} />
                    </li>
                  );
                })}
              </ol>
              <Pager paging={paging} pageInfo={pageInfo} />
            </>
          )}
        </Loaded>
      </Card>
      {chosen.length > 0 && (
        <div className="card row chosen-patches">
          <UndoButton
            id={`undo ${chosen.join()}`}
            variant="filled"
            tree={tree}
            proposals={chosen}
            onUndone={(revert) => {
              setChosen([]);
              onUndone(revert);
              void query.refetch();
            }}
          >
            Undo {patches(chosen.length)}
          </UndoButton>
          <Button variant="default" onClick={() => setChosen([])}>
            Clear
          </Button>
          <span className="muted small">A patch is undone whole, and not only at this node.</span>
        </div>
      )}
    </>
  );
}

function Change({ revision, tree, path }: Place & { revision: Revision }): ReactNode {
  const { time, kind, changedBy, changedByName, proposal, reason, changeCount } = revision;
  const [isOpen, setOpen] = useState(
    changeCount <= OPEN_PLACES && kind !== 'TREE_CREATED' && kind !== 'MOVE',
  );
  return (
    <div className="stack tight">
      <div>
        {CHANGED_BY[kind]} <Who id={changedBy} name={changedByName} />{' '}
        {proposal?.revertedBy && <Badge tone="warn">Undone{proposal.revertedBy.inPart && ' in part'}</Badge>}
        <div className="row muted small">
          <Time value={time} />
          {proposal && <Link to={`/decisions/${proposal.id}`}>Decision {proposal.id}</Link>}
          {['REVERT', 'REPAIR', 'MOVE'].includes(kind) && (
            <Link to={orderAddress(tree, time)}>The order</Link>
          )}
          {revision.path !== path && (
            <span>
              It was then at <code>{clip(revision.path, 200)}</code>
            </span>
          )}
        </div>
      </div>
      {reason && (
        <div className="quote">
          <span className="muted">Why: </span>
          <Prose text={reason} limit={300} />
        </div>
      )}
      {isOpen ? (
        <TreeDifference of={revision} />
      ) : (
        changeCount > 0 && (
          <button type="button" className="link-button small" onClick={() => setOpen(true)}>
            Show before and after{changeCount > 1 && `, at ${plural(changeCount, 'place')}`}
          </button>
        )
      )}
    </div>
  );
}
