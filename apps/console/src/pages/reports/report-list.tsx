import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { graphql } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { Who } from '../../domain/who';
import { Card, clip, count, DataTable, Empty, Loaded, Pager, Time, usePaging } from '../../ui';
import { useReportDialog } from './report-form';

const REPORTS = graphql(`
  query Reports($after: String) {
    reports(order: NEWEST_FIRST, first: 25, after: $after) {
      nodes { id title issuedAt issuedBy issuedByName checkpoint { size } }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

export function ReportList(): ReactNode {
  const paging = usePaging('reports');
  const makeReport = useReportDialog();
  return (
    <Card flush>
      <Loaded query={useApi(REPORTS, { after: paging.after })}>
        {({ reports: { nodes, pageInfo } }) => (
          <>
            <DataTable
              label="Issued reports"
              rows={nodes}
              rowKey={({ id }) => id}
              href={({ id }) => `/reports/${id}`}
              empty={
                <Empty
                  title="No report has been issued"
                  action={
                    <Button variant="default" aria-haspopup="dialog" onClick={() => makeReport()}>
                      Make the first
                    </Button>
                  }
                >
                  A report counts decisions, stops, reviews and incidents, and sets them beside the clauses of
                  the EU AI Act, ISO/IEC 42001 and 27001, and the NIST AI RMF.
                </Empty>
              }
              columns={[
                {
                  header: 'Report',
                  secondary: true,
                  width: 80,
                  cell: ({ id }) => <span className="muted">{id}</span>,
                },
                {
                  header: 'Title',
                  cell: ({ id, title }) => (
                    <Link className="prose" to={`/reports/${id}`}>
                      {clip(title)}
                    </Link>
                  ),
                },
                { header: 'Issued', cell: ({ issuedAt }) => <Time value={issuedAt} /> },
                {
                  header: 'By',
                  secondary: true,
                  cell: ({ issuedBy, issuedByName }) => <Who id={issuedBy} name={issuedByName} />,
                },
                {
                  header: 'Events recorded by then',
                  right: true,
                  secondary: true,
                  cell: ({ checkpoint }) => count(checkpoint.size),
                },
              ]}
            />
            <Pager paging={paging} pageInfo={pageInfo} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
