import { graphql, type ResultOf } from '../../api/graphql';

export const BUDGETS = graphql(
  `query Budgets { budgets { name match when sum per max withinSeconds counts over message } }`,
);

export const SPENDING = graphql(`
  query BudgetSpending($name: ID!, $shadow: Boolean!, $after: String) {
    budgets(name: $name) {
      spending(shadow: $shadow, first: 10, after: $after) {
        nodes { per spent remaining }
        pageInfo { hasNextPage endCursor }
        totalCount
      }
    }
  }
`);

export type Budget = ResultOf<typeof BUDGETS>['budgets'][number];

export type Spending = ResultOf<typeof SPENDING>['budgets'][number]['spending'];
