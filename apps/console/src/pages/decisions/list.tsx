import type { ReactNode } from 'react';
import { graphql, type Schema } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { DownloadButton } from '../../domain/download-button';
import { PROPOSAL_ROW, ProposalTable } from '../../domain/proposal';
import { useSession } from '../../session/session';
import { Card, Empty, Loaded, Page, Pager, usePaging, useUrlState } from '../../ui';
import { FILTER_NAMES, Filters } from './filters';

const SEARCH = graphql(
  `
    query SearchProposals($where: ProposalFilter!, $after: String) {
      proposals(where: $where, order: NEWEST_FIRST, first: 25, after: $after) {
        nodes { ...ProposalRow }
        pageInfo { hasNextPage endCursor }
      }
    }
  `,
  [PROPOSAL_ROW],
);

const BOOLEANS: Record<string, boolean> = { true: true, false: false };

export function DecisionList(): ReactNode {
  const { can } = useSession();
  const [filters, setFilters] = useUrlState(...FILTER_NAMES);
  const given = Object.entries(filters).filter(([, value]) => value !== undefined);
  // What the address holds goes to the server as it is, which says what is wrong with it.
  const where = {
    ...filters,
    drill: filters.drill && (BOOLEANS[filters.drill] ?? filters.drill),
  } as Schema<'ProposalFilter'>;
  const paging = usePaging('decisions', filters);
  const query = useApi(SEARCH, { where, after: paging.after });
  const exportPath = (format: string): string => `/exports/proposals.${format}?${new URLSearchParams(given)}`;
  return (
    <Page
      title="Decisions"
      description="Every tool call and change that an agent proposed, newest first."
      actions={
        can('investigate') && (
          <>
            <DownloadButton path={exportPath('csv')}>Export CSV</DownloadButton>
            <DownloadButton path={exportPath('jsonl')}>JSON Lines</DownloadButton>
          </>
        )
      }
    >
      <Filters values={filters} onChange={setFilters} />
      <Card flush>
        <Loaded query={query} rows={10}>
          {({ proposals }) => (
            <>
              <ProposalTable
                rows={proposals.nodes}
                empty={
                  given.length > 0 ? (
                    <Empty title="No decision matches">
                      A reference or an agent must be given in full, and in the same letter case.
                    </Empty>
                  ) : (
                    <Empty title="No decisions yet">
                      They appear here as soon as an agent proposes something.
                    </Empty>
                  )
                }
              />
              <Pager paging={paging} pageInfo={proposals.pageInfo} />
            </>
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
