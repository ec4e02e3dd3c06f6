import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { graphql, type Schema } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { Card, clip, count, DataTable, Empty, Loaded, plural } from '../../ui';
import { Rate } from '../../ui/rate';

const SCORECARD = graphql(`
  query Scorecard {
    restartScorecard {
      runtime budget controller study restarts meanCalls meanSeconds meanCostUsd
      success { successes trials lower upper }
    }
  }
`);

const CONTROLLERS: Record<Schema<'Controller'>, string> = {
  NONE: 'Never restarted',
  STUDY: 'Left alone for a study',
  TRIAL: "By a trial's draw",
  VERDICT: 'By a verdict',
  OPERATOR: "By an operator's order",
};

export function Scorecard(): ReactNode {
  // It reads every attempt, which is too much to do whenever the ledger grows.
  const query = useApi(SCORECARD, {}, { live: false });
  return (
    <Card
      title="Scorecard"
      description="Finished work from first start to final outcome, with the range in which each true rate probably lies (95%). Rows may cover different tasks, so only a trial compares fairly."
      actions={
        <Button variant="default" size="xs" loading={query.isRefetching} onClick={() => void query.refetch()}>
          Count again
        </Button>
      }
      flush
    >
      <Loaded query={query}>
        {({ restartScorecard: rows }) => (
          <DataTable
            label="Scorecard"
            rows={rows}
            rowKey={(_, index) => index}
            empty={
              <Empty title="No finished attempts">
                They show here once a harness starts and ends its attempts through Docket.
              </Empty>
            }
            columns={[
              {
                header: 'How restarts were decided',
                cell: ({ controller, study, runtime, budget }) => (
                  <>
                    {CONTROLLERS[controller]}
                    <div className="muted small prose">
                      {[study, clip(runtime, 60), budget === null ? 'imported' : plural(budget, 'call')]
                        .filter(Boolean)
                        .join(' · ')}
                    </div>
                  </>
                ),
              },
              { header: 'Success', width: '32%', cell: ({ success }) => <Rate {...success} /> },
              { header: 'Restarts', right: true, secondary: true, cell: ({ restarts }) => count(restarts) },
              {
                header: 'Mean calls',
                right: true,
                secondary: true,
                cell: ({ meanCalls }) => meanCalls.toFixed(1),
              },
              {
                header: 'Mean time',
                right: true,
                secondary: true,
                cell: ({ meanSeconds }) => (meanSeconds === null ? '–' : `${meanSeconds.toFixed(1)} s`),
              },
              {
                header: 'Mean cost',
                right: true,
                secondary: true,
                cell: ({ meanCostUsd }) => (meanCostUsd === null ? '–' : `$${meanCostUsd.toFixed(3)}`),
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
