import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useApi } from '../../api/hooks';
import { Card, clip, Empty, Loaded, Page, useUrlState } from '../../ui';
import { BudgetCard } from './budget-card';
import { BUDGETS } from './budget-query';

export default function BudgetsPage(): ReactNode {
  const [{ budget: chosen }] = useUrlState('budget');
  return (
    <Page
      title="Budgets"
      description="A budget limits a total or a count over a sliding window of time. Calls that still wait count too."
      back={chosen ? { to: '/budgets?', label: 'All budgets' } : undefined}
      actions={<Link to="/permissions/policy">The policy sets them</Link>}
    >
      <Loaded query={useApi(BUDGETS, {})} rows={6}>
        {({ budgets }) => {
          const shown = budgets.filter(({ name }) => name === (chosen ?? name));
          if (shown.length > 0) return shown.map((budget) => <BudgetCard key={budget.name} budget={budget} />);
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
