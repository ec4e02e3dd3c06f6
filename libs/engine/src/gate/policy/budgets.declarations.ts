import type { Budget, BudgetSpending } from '@docket/contract';
import { Refusal } from '@docket/events';
import { budgetsOf, spendingOf, type Spending } from '@docket/kernel';
import { query } from '../../core/bus/declare';
import { unknownName } from '../../core/reading/known-names';
import { pageSize, toPage, type Page, type PageArgs } from '../../core/reading/paging';
import { readState, type StateAtTime } from '../../core/reading/read-state';

type SpendingArgs = PageArgs & { shadow?: boolean | null };
type SpendingPage = Page<BudgetSpending> & { totalCount: number };
type Rank = Pick<Spending, 'spent' | 'bucket'>;

/** GraphQL calls a function only if its field is asked for. */
interface BudgetView extends Omit<Budget, 'spending'> {
  spending: (args: SpendingArgs) => Promise<SpendingPage>;
}

export const BudgetsQuery = query('budgets', {
  roles: ['OPERATOR', 'AUDITOR'],
  async run(caller, { name, at }): Promise<BudgetView[]> {
    const { all, past } = await readState(caller, at, (then) => ({
      all: budgetsOf(then.state),
      past: at ? then : undefined,
    }));
    const budgets = all.filter((budget) => (name ?? budget.name) === budget.name);
    if (typeof name === 'string' && budgets.length === 0)
      throw unknownName(
        'budget',
        name,
        all.map((budget) => budget.name),
      );
    return budgets.map((budget) => ({
      ...budget,
      async spending(args) {
        const size = pageSize(args, caller.workspace.limits);
        const look = ({ state, time }: StateAtTime): Spending[] =>
          spendingOf(state, budget.name, args.shadow ?? false, time);
        return fullestFirst(past ? look(past) : await readState(caller, undefined, look), size, args);
      },
    }));
  },
});

function fullestFirst(all: Spending[], size: number, { after }: PageArgs): SpendingPage {
  const compare = (a: Rank, b: Rank): number => b.spent - a.spent || a.bucket - b.bucket;
  const last = typeof after === 'string' ? rankIn(after) : undefined;
  const rest = last ? all.filter((each) => compare(last, each) < 0) : all;
  return {
    ...toPage(rest.sort(compare), size, ({ spent, bucket }) => `${spent} ${bucket}`),
    totalCount: all.length,
  };
}

function rankIn(cursor: string): Rank {
  const [spent = NaN, bucket = NaN] = cursor.split(' ').map(Number);
  if (Number.isNaN(spent + bucket))
    throw new Refusal('BAD_INPUT', '"after" must be the endCursor of an earlier page.');
  return { spent, bucket };
}
