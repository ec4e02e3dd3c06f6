import { graphql } from '../../api/graphql';
import { useAllPages, useApi } from '../../api/hooks';
import type { PrincipalRow } from '../../api/principals';
import { Time, type Column } from '../../ui';
import { ageOf, LastUse, USE_REFRESH_MS } from './key-facts';

const KEYS = graphql(`
  query AllKeys($after: String) {
    page: principals(first: 500, after: $after) {
      nodes { id keyIssuedAt keyExpiresAt use { lastAt keyLastAt previousKeyLastAt knownSince } }
      pageInfo { hasNextPage endCursor }
    }
  }
`);
const NOW = graphql(`query LedgerTime { clock { ledgerTime } }`);

/** Asked for apart from the list, which many pages use, and only while these columns are shown. */
export function useKeyColumns(enabled: boolean): Column<PrincipalRow>[] {
  const keys = new Map(useAllPages(KEYS, {}, enabled, USE_REFRESH_MS).data?.map((each) => [each.id, each]));
  const now = useApi(NOW, {}, { enabled }).data?.clock.ledgerTime;
  return [
    {
      header: 'Age',
      secondary: true,
      cell({ id }) {
        const issuedAt = keys.get(id)?.keyIssuedAt;
        return issuedAt && now && ageOf(issuedAt, now);
      },
    },
    {
      header: 'Last used',
      cell({ id }) {
        const key = keys.get(id);
        return key?.keyIssuedAt && <LastUse use={key.use} issuedAt={key.keyIssuedAt} />;
      },
    },
    {
      header: 'Expires',
      secondary: true,
      cell({ id }) {
        const key = keys.get(id);
        return key && (key.keyExpiresAt ? <Time value={key.keyExpiresAt} /> : 'Never');
      },
    },
  ];
}
