import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql } from '../api/graphql';
import { useApi } from '../api/hooks';
import { useSession } from '../session/session';
import { Card, clip, Loaded, Pager, Status, usePaging } from '../ui';

const INCIDENTS = graphql(`
  query IncidentsOfDecision($id: ID!, $after: String) {
    proposal(id: $id) {
      incidents(first: 10, after: $after) { nodes { id title status } pageInfo { hasNextPage endCursor } }
    }
  }
`);

/** Each links to this decision's step in that incident. */
export function DecisionIncidents({ proposal: id }: { proposal: string }): ReactNode {
  const enabled = useSession().can('investigate');
  const paging = usePaging('incidents', id);
  const query = useApi(INCIDENTS, { id, after: paging.after }, { enabled });
  if (!enabled) return null;
  return (
    <Card title="Incidents">
      <Loaded query={query} rows={1}>
        {({ proposal }) =>
          proposal?.incidents?.nodes.length ? (
            <>
              <ul className="lines">
                {proposal.incidents.nodes.map((incident) => (
                  <li key={incident.id}>
                    <Link className="prose" to={`/incidents/${incident.id}?step=${id}`}>
                      {clip(incident.title)}
                    </Link>{' '}
                    <Status value={incident.status} />
                  </li>
                ))}
              </ul>
              <Pager paging={paging} pageInfo={proposal.incidents.pageInfo} />
            </>
          ) : (
            <p className="muted">This decision is part of no incident.</p>
          )
        }
      </Loaded>
    </Card>
  );
}
