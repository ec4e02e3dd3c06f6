import type { UseQueryResult } from '@tanstack/react-query';
import { graphql, type ResultOf } from './graphql';
import { useAllPages } from './hooks';

const PRINCIPALS = graphql(`
  query AllPrincipals($after: String) {
    page: principals(first: 500, after: $after) {
      nodes { id name email roles groups standing ownStanding mode runtime source family keyExposedAt keyStatus owner ownerName ownerStanding }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

export type PrincipalRow = ResultOf<typeof PRINCIPALS>['page']['nodes'][number];

/** Everyone in the workspace. The API cannot filter them, and there are few beside the events. */
export function usePrincipals(enabled = true): UseQueryResult<PrincipalRow[]> {
  return useAllPages(PRINCIPALS, {}, enabled);
}

export function agentIds(principals: PrincipalRow[] | undefined): string[] {
  return (principals ?? []).filter(({ roles }) => roles.includes('AGENT')).map(({ id }) => id);
}
