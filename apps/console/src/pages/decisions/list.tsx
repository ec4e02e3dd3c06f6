import type { ReactNode } from 'react';
import { useLocation } from 'react-router';
import { graphql } from '../../api/graphql';
import { useApi } from '../../api/hooks';
import { ExportButtons } from '../../domain/download-button';
import { PROPOSAL_ROW, ProposalTable } from '../../domain/proposal';
import { timeProblem } from '../../forms/time-field';
import { useSession } from '../../session/session';
import { useStore } from '../../store';
import { Card, Empty, Loaded, Page, Pager, usePaging, useUrlState } from '../../ui';
import { timeZone } from '../../ui/time';
import { FILTERS, filtersIn, whereOf, type FilterValues } from './filter-values';
import { Filters } from './filters';
import { MatchCount } from './match-count';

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

export function DecisionList(): ReactNode {
  const { can } = useSession();
  const isUtc = useStore(timeZone) === 'UTC';
  const [, setFilters] = useUrlState(...FILTERS);
  const filters = filtersIn(useLocation().search, isUtc);
  const problem = problemWith(filters);
  // From the address as it is on the click, which may be what has just put a typed filter there.
  const exportPath = (format: string): string =>
    `/exports/proposals.${format}?${new URLSearchParams(filtersIn(location.search, isUtc))}`;
  return (
    <Page
      title="Decisions"
      description="What agents asked to do, and what Docket answered. The newest are first."
      actions={can('investigate') && <ExportButtons pathOf={exportPath} disabled={problem !== undefined} />}
    >
      <Filters values={filters} onChange={setFilters} />
      <Card flush>
        {problem ? (
          <Empty title="Nothing can be listed or exported yet">{problem}</Empty>
        ) : (
          <Matches filters={filters} onChange={setFilters} />
        )}
      </Card>
    </Page>
  );
}

function problemWith({ since, until }: FilterValues): string | undefined {
  if (timeProblem(since) ?? timeProblem(until)) return 'Correct the date above, or clear it.';
  return since && until && since >= until ? '"To" must lie after "From".' : undefined;
}

function Matches({
  filters,
  onChange,
}: {
  filters: FilterValues;
  onChange: (changes: FilterValues) => void;
}): ReactNode {
  const paging = usePaging('decisions', filters);
  const query = useApi(SEARCH, { where: whereOf(filters), after: paging.after });
  const empty =
    Object.keys(filters).length > 0 ? (
      <Empty title="No decision matches">
        {(filters.search ?? filters.text) &&
          'In arguments and patches the search finds whole words only. It does not look in messages or results.'}
      </Empty>
    ) : (
      <Empty title="No decisions yet">They appear here as soon as an agent proposes something.</Empty>
    );
  return (
    <Loaded query={query} rows={10}>
      {({ proposals: { nodes, pageInfo } }) => (
        <>
          {nodes.length > 0 && (
            <MatchCount
              values={filters}
              allMatches={paging.after || pageInfo.hasNextPage ? undefined : nodes}
              onChange={onChange}
            />
          )}
          <ProposalTable rows={nodes} empty={empty} />
          <Pager paging={paging} pageInfo={pageInfo} />
        </>
      )}
    </Loaded>
  );
}
