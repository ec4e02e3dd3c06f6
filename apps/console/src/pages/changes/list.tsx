import { SegmentedControl } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { Who } from '../../domain/who';
import { useSession } from '../../session/session';
import {
  Card,
  clip,
  DataTable,
  Empty,
  Loaded,
  Page,
  Pager,
  plural,
  Time,
  usePaging,
  useUrlState,
} from '../../ui';
import { ControlCard } from './control';
import { RequestStatus } from './status';

// A page is short, since the server tries each request that waits to tell whether it is stale.
const REQUESTS = graphql(`
  query RequestedChanges($pending: Boolean!, $after: String) {
    changeRequests(pending: $pending, first: 15, after: $after) {
      nodes { id status summary approvalsNeeded stale cannotApprove decidedAt requested { by name at reason } }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

const VIEWS = [
  { value: 'waiting', label: 'Waiting' },
  { value: 'decided', label: 'Decided' },
];

export function ChangeList(): ReactNode {
  const { can } = useSession();
  const [{ view }, choose] = useUrlState('view');
  const pending = view !== 'decided';
  const paging = usePaging('changes', pending);
  return (
    <Page title="Changes" description="What colleagues have asked to change, and who agreed to it.">
      <ControlCard />
      <div>
        <SegmentedControl
          size="xs"
          aria-label="Status"
          data={VIEWS}
          value={pending ? 'waiting' : 'decided'}
          onChange={(value) => choose({ view: value === 'waiting' ? null : value })}
        />
      </div>
      <Card flush>
        <Loaded query={useApi(REQUESTS, { pending, after: paging.after })}>
          {({ changeRequests: { nodes, pageInfo } }) => (
            <>
              <DataTable
                label="Requested changes"
                rows={nodes}
                rowKey={({ id }) => id}
                href={({ id }) => `/changes/${id}`}
                columns={[
                  { header: 'Number', secondary: true, width: '6rem', cell: ({ id }) => id },
                  {
                    header: 'Change',
                    cell: ({ id, summary, requested: { reason } }) => (
                      <>
                        <Link className="prose" to={`/changes/${id}`}>
                          {clip(summary, 240)}
                        </Link>
                        {reason && <bdi className="muted small prose">{clip(reason, 200)}</bdi>}
                      </>
                    ),
                  },
                  {
                    header: 'Status',
                    width: '11rem',
                    cell: ({ status, stale, approvalsNeeded, cannotApprove }) => (
                      <>
                        <RequestStatus status={status} stale={stale} />
                        {status === 'PENDING' && !stale && (
                          <div className="muted small">
                            {can('operate') && !cannotApprove
                              ? 'You can approve it'
                              : `Needs ${plural(approvalsNeeded, 'approval')}`}
                          </div>
                        )}
                      </>
                    ),
                  },
                  {
                    header: 'Asked by',
                    secondary: true,
                    cell: ({ requested: { by, name } }) => <Who id={by} name={name} />,
                  },
                  {
                    header: pending ? 'Asked' : 'Decided',
                    secondary: true,
                    cell: ({ decidedAt, requested }) => <Time value={decidedAt ?? requested.at} />,
                  },
                ]}
                empty={
                  <Empty title={pending ? 'No change waits for approval' : 'No change has been decided'}>
                    Under change control, a dialog that needs a second person files its request here. So does{' '}
                    <code>docket apply --request</code>.
                  </Empty>
                }
              />
              <Pager paging={paging} pageInfo={pageInfo} />
            </>
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
