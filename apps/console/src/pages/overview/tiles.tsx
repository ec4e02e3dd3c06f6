import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { usePrincipals } from '../../api/principals';
import { useSession } from '../../session/session';
import { WAITING } from '../../domain/waiting-count';
import { Columns, count, plural, Stat } from '../../ui';

const OPEN_INCIDENTS = graphql(`
  query OpenIncidents { incidents(where: { status: OPEN }, first: 100) { nodes { notificationStatus } pageInfo { hasNextPage } } }
`);

const UNKNOWN = '–';

export function Tiles(): ReactNode {
  const { workspace, clock, can } = useSession();
  const stop =
    (workspace.readOnlyReason !== null && 'Read-only') ||
    (workspace.standing === 'HALTED' && 'Halted') ||
    (clock.problem !== null && 'Clock is wrong');
  return (
    <Columns layout="tiles">
      <Stat label="This workspace" value={stop || 'Running'} tone={stop ? 'bad' : 'good'}>
        {stop ? 'Nothing is approved' : 'Agents act within their permissions'}
      </Stat>
      {can('readPrincipals') && <AgentsTile />}
      {can('readQueues') && <ReviewTile />}
      {can('investigate') && <IncidentsTile />}
    </Columns>
  );
}

function AgentsTile(): ReactNode {
  const agents = usePrincipals().data?.filter(({ roles }) => roles.includes('AGENT'));
  const active = agents?.filter(({ standing }) => standing === 'ACTIVE').length ?? 0;
  return (
    <Stat label="Agents free to act" value={agents ? count(active) : UNKNOWN}>
      {agents && <Link to="/agents">of {plural(agents.length, 'agent')}</Link>}
    </Stat>
  );
}

function ReviewTile(): ReactNode {
  const { data } = useApi(WAITING, {});
  return (
    <Stat
      label="Waiting for a reviewer"
      value={data ? count(data.reviewQueue.totalCount) : UNKNOWN}
      tone={data?.reviewQueue.totalCount ? 'warn' : undefined}
    >
      {data && <Link to="/review">and {plural(data.labelQueue.totalCount, 'past decision')} to check</Link>}
    </Stat>
  );
}

function IncidentsTile(): ReactNode {
  const incidents = useApi(OPEN_INCIDENTS, {}).data?.incidents;
  const having = (status: string): number =>
    incidents?.nodes.filter(({ notificationStatus }) => notificationStatus === status).length ?? 0;
  const [overdue, due, unassessed] = [having('OVERDUE'), having('DUE'), having('NOT_ASSESSED')];
  return (
    <Stat
      label="Open incidents"
      value={incidents ? `${incidents.nodes.length}${incidents.pageInfo.hasNextPage ? '+' : ''}` : UNKNOWN}
      tone={overdue ? 'bad' : undefined}
    >
      {incidents && (
        <Link to="/incidents">
          {overdue
            ? `${plural(overdue, 'notification')} overdue`
            : due
              ? `${plural(due, 'notification')} due`
              : unassessed
                ? `${unassessed} not yet assessed`
                : 'See incidents'}
        </Link>
      )}
    </Stat>
  );
}
