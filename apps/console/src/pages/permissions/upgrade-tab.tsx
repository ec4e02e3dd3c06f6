import type { ReactNode } from 'react';
import { graphql, type ResultOf } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { Badge, Card, DataTable, Empty, Loaded, Pager, Prose, usePaging, type Column } from '../../ui';

const RULE_CHANGES = graphql(`
  query RuleChanges($after: String) {
    ruleChanges(after: $after) { nodes { position rule refused changes } pageInfo { hasNextPage endCursor } }
  }
`);

const COLUMNS: Column<ResultOf<typeof RULE_CHANGES>['ruleChanges']['nodes'][number]>[] = [
  {
    header: 'Now',
    cell: ({ refused }) => (refused ? <Badge tone="bad">Invalid</Badge> : <Badge tone="warn">Changed</Badge>),
  },
  { header: 'Rule', cell: ({ rule }) => <Prose text={rule} limit={300} /> },
  {
    header: 'What differs',
    cell: ({ changes }) =>
      changes.map((change) => (
        <div key={change}>
          <Prose text={change} limit={600} />
        </div>
      )),
  },
];

export function UpgradeTab(): ReactNode {
  const paging = usePaging('rule changes');
  const query = useApi(RULE_CHANGES, { after: paging.after });
  return (
    <Card
      title="Rules that the upgrade changed"
      description="Past decisions stay as they were made. An invalid rule denies whatever falls under it. A rule leaves this list once it is ended or saved again."
      flush
    >
      <Loaded query={query}>
        {({ ruleChanges: { nodes, pageInfo } }) => (
          <>
            <DataTable
              label="Changed rules"
              rows={nodes}
              rowKey={({ position, rule }) => `${position} ${rule}`}
              columns={COLUMNS}
              empty={
                <Empty title="None is left">Every rule in force means what it did when it was saved.</Empty>
              }
            />
            <Pager paging={paging} pageInfo={pageInfo} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
