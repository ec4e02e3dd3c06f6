import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useApi } from '../../api/hooks';
import { Card, clip, Empty, Loaded, Page, Pager, usePaging, useUrlState } from '../../ui';
import { BudgetCard } from './budget-card';
import { BUDGETS, type Budget } from './budget-query';

/** Each card asks for its own figures. */
const PAGE_SIZE = 10;

export default function BudgetsPage(): ReactNode {
  const [{ budget: chosen }] = useUrlState('budget');
  return (
    <Page
      title="Budgets"
      description={
        <>
          A budget in <Link to="/permissions/policy">the policy</Link> limits a total or a count over a
          sliding window of time. Calls that still wait count too.
        </>
      }
      back={chosen ? { to: '/budgets?', label: 'All budgets' } : undefined}
    >
      <Loaded query={useApi(BUDGETS, {})} rows={6}>
        {({ budgets }) => {
          const shown = budgets.filter(({ name }) => name === (chosen ?? name));
          if (shown.length > 0) return <Cards budgets={shown} />;
          return (
            <Card>
              {chosen ? (
                <Empty title={`Today's policy has no budget ${clip(chosen, 60)}`} />
              ) : (
                <Empty title="The policy has no budgets">
                  With one, an agent might refund 1,000 a day at most, or exchange each order only once.
                </Empty>
              )}
            </Card>
          );
        }}
      </Loaded>
    </Page>
  );
}

function Cards({ budgets }: { budgets: Budget[] }): ReactNode {
  const paging = usePaging('budgets', budgets.length);
  const start = Number(paging.after ?? 0);
  const end = start + PAGE_SIZE;
  return (
    <>
      {budgets.slice(start, end).map((budget) => (
        <BudgetCard key={budget.name} budget={budget} />
      ))}
      <Pager paging={paging} pageInfo={{ hasNextPage: end < budgets.length, endCursor: String(end) }} />
    </>
  );
}
