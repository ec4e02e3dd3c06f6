import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { graphql, type ResultOf } from '../../api/graphql';
import { request } from '../../api/request';
import { listIn } from '../../domain/event-fields';
import { GRANT, GrantLine, type Grant } from '../../domain/grant';
import { Who } from '../../domain/who';
import { Card, count, Loaded, Status } from '../../ui';
import type { Step } from './steps';

const STATE_AT = graphql(
  `
    query StateAt($at: At!) {
      workspace(at: $at) { standing }
      principals(at: $at, first: 500) { nodes { id name groups ownStanding } pageInfo { hasNextPage } }
      grants(at: $at, first: 500) { nodes { ...GrantInWords } pageInfo { hasNextPage } }
    }
  `,
  [GRANT],
);

type State = ResultOf<typeof STATE_AT>;

const SCRUB_PAUSE_MS = 120;
const SHOWN = 12;

export function useStateAt(position: number): UseQueryResult<State> {
  return useQuery({
    queryKey: ['state', position],
    queryFn: ({ signal }) => request(STATE_AT, { at: { position } }, { signal }),
    staleTime: Infinity,
    placeholderData: keepPreviousData,
  });
}

/** The grants that bind any of these principals, by name or through a group. */
export function grantsOf(ids: string[], { principals, grants }: State): Grant[] {
  const groups = principals.nodes
    .filter(({ id }) => ids.includes(id))
    .flatMap((each) => each.groups.map((group) => `group:${group}`));
  const holders = new Set([...ids, ...groups]);
  return grants.nodes.filter(({ to }) => holders.has(to));
}

export function Moment({ step, involved }: { step: Step; involved: string[] }): ReactNode {
  // A proposal is shown with the state that it met, which its own denial may go on to change.
  const wanted =
    step.kind === 'PROPOSAL' || step.kind === 'DECISION'
      ? (step.event.cause ?? step.position) - 1
      : step.position;
  const [position] = useDebouncedValue(wanted, SCRUB_PAUSE_MS);
  const query = useStateAt(position);
  const cited = ['allowedBy', 'deniedBy'].flatMap((name) => listIn(step.event.data, name).map(String));
  return (
    <Card title="Who could do what at this step">
      <div className="stack" aria-busy={query.isPlaceholderData || position !== wanted}>
        <Loaded query={query}>
          {(state) => {
            const grants = grantsOf(involved, state).toSorted(
              (a, b) => Number(cited.includes(b.id)) - Number(cited.includes(a.id)),
            );
            return (
              <>
                <div className="row standings">
                  <span>
                    Workspace <Status value={state.workspace.standing} />
                  </span>
                  {state.principals.nodes
                    .filter(({ id }) => involved.includes(id))
                    .map(({ id, name, ownStanding }) => (
                      <span key={id}>
                        <Who id={id} name={name} /> <Status value={ownStanding} />
                      </span>
                    ))}
                </div>
                <ul className="lines">
                  {grants.slice(0, SHOWN).map((grant) => (
                    <li key={grant.id} className={cited.includes(grant.id) ? 'cited' : undefined}>
                      <GrantLine grant={grant} brief={!cited.includes(grant.id)} />
                    </li>
                  ))}
                  {grants.length === 0 && <li className="muted">They held no grant.</li>}
                  {grants.length > SHOWN && (
                    <li className="muted">And {count(grants.length - SHOWN)} more.</li>
                  )}
                </ul>
                {(state.grants.pageInfo.hasNextPage || state.principals.pageInfo.hasNextPage) && (
                  <p className="muted small">
                    Only the workspace's first 500 grants, agents and staff are looked at here.
                  </p>
                )}
              </>
            );
          }}
        </Loaded>
      </div>
    </Card>
  );
}
