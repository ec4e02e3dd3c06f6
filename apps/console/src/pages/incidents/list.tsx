import { SegmentedControl } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { Who } from '../../domain/who';
import {
  Badge,
  Card,
  clip,
  DataTable,
  Empty,
  Loaded,
  Page,
  Pager,
  Status,
  Time,
  usePaging,
  useUrlState,
} from '../../ui';
import { OpenIncidentButton } from './open-incident';

const INCIDENTS = graphql(`
  query Incidents($status: IncidentStatus, $after: String) {
    incidents(where: { status: $status }, order: NEWEST_FIRST, first: 50, after: $after) {
      nodes { id title status openedAt openedBy legalHold notificationStatus dueAt }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

const VIEWS = [
  { value: 'all', label: 'All' },
  { value: 'OPEN', label: 'Open' },
  { value: 'CLOSED', label: 'Closed' },
];

export function IncidentList(): ReactNode {
  const [chosen, choose] = useUrlState('status');
  const status = chosen.status === 'OPEN' || chosen.status === 'CLOSED' ? chosen.status : undefined;
  const paging = usePaging('incidents', status);
  return (
    <Page
      title="Incidents"
      description="Replay what went wrong step by step, and keep the record of what was done."
      actions={<OpenIncidentButton />}
    >
      <div>
        <SegmentedControl
          size="xs"
          aria-label="Status"
          data={VIEWS}
          value={status ?? 'all'}
          onChange={(value) => choose({ status: value === 'all' ? null : value })}
        />
      </div>
      <Card flush>
        <Loaded query={useApi(INCIDENTS, { status, after: paging.after })}>
          {({ incidents }) => (
            <>
              <DataTable
                label="Incidents"
                rows={incidents.nodes}
                rowKey={({ id }) => id}
                href={({ id }) => `/incidents/${id}`}
                columns={[
                  { header: 'Number', secondary: true, width: '6rem', cell: ({ id }) => id },
                  {
                    header: 'Incident',
                    cell: ({ id, title }) => (
                      <Link className="prose" to={`/incidents/${id}`}>
                        {clip(title, 200)}
                      </Link>
                    ),
                  },
                  {
                    header: 'Status',
                    cell: (row) => (
                      <span className="row tight">
                        <Status value={row.status} />
                        {row.legalHold && <Badge tone="info">Legal hold</Badge>}
                      </span>
                    ),
                  },
                  {
                    header: 'Notification',
                    cell: ({ notificationStatus, dueAt }) => (
                      <>
                        <Status value={notificationStatus} />
                        {dueAt && ['DUE', 'OVERDUE'].includes(notificationStatus) && (
                          <div className="muted small">
                            <Time value={dueAt} />
                          </div>
                        )}
                      </>
                    ),
                  },
                  { header: 'Opened by', secondary: true, cell: ({ openedBy }) => <Who id={openedBy} /> },
                  { header: 'Opened', secondary: true, cell: ({ openedAt }) => <Time value={openedAt} /> },
                ]}
                empty={
                  <Empty title={status ? `No incident is ${status.toLowerCase()}` : 'No incidents'}>
                    Open one here or from a decision. Docket opens one itself whenever a rule stops an agent.
                  </Empty>
                }
              />
              <Pager paging={paging} pageInfo={incidents.pageInfo} />
            </>
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
