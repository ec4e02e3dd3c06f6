// Decides which queries are asked again, and when. On a quiet ledger that is none.
import type { Query } from '@tanstack/react-query';
import { cache, isPassingFault } from './cache';
import type { ApiError } from './request';

/** A query rests this many times as long as it took, so that an open page takes little from the gate. */
const REST_FACTOR = 10;
const RETRY_MS = 2000;
const STATUS = { predicate: ({ meta }: Query) => meta?.isStatus === true };

/** How many changes this tab has heard of. */
let changes = 0;
const asked = new WeakMap<object, { changes: number; atMs: number }>();

cache.getQueryCache().subscribe((event) => {
  if (event.type !== 'updated') return;
  const { action } = event;
  const query = event.query as Query;
  if (action.type === 'fetch') asked.set(query, { changes, atMs: Date.now() });
  // The status tells a lost connection from one query's trouble.
  if (action.type === 'failed' && isPassingFault(action.error)) checkConnection();
});

export function checkConnection(): void {
  void cache.refetchQueries({ ...STATUS, type: 'active', fetchStatus: 'idle' });
}

export function noteChange(): void {
  changes++;
  refreshWhatIsDue();
}

export function refreshWhatIsDue(): void {
  // While the connection is lost or the tab is hidden, the status alone is kept up, for the banners and the title.
  const isWorthIt = !document.hidden && !cache.getQueryCache().findAll(STATUS)[0]?.state.error;
  void cache.refetchQueries({
    type: 'active',
    fetchStatus: 'idle',
    predicate: (query) => (isWorthIt || STATUS.predicate(query)) && isDue(query),
  });
}

/** Asks again for whatever failed in an outage, or was sent into it and may never be answered. */
export async function recoverFromOutage(): Promise<void> {
  const caught = cache
    .getQueryCache()
    .findAll({ type: 'active' })
    .filter(
      ({ meta, state }) => !meta?.isStatus && (state.fetchStatus !== 'idle' || isPassingFault(state.error)),
    );
  const filter = { predicate: (query: Query) => caught.includes(query) };
  await cache.cancelQueries(filter);
  await cache.refetchQueries(filter);
}

function isDue(query: Query): boolean {
  const { dataUpdatedAt, error, errorUpdatedAt } = query.state;
  const last = asked.get(query);
  const [isStatus, isLive] = [STATUS.predicate(query), query.meta?.live === true];
  if (!last) return false;
  if (isPassingFault(error)) {
    // What is costly is not put again and again to a server that has said that it cannot.
    const mayRetry = isStatus || isLive || (error as ApiError).code === 'UNREACHABLE';
    return mayRetry && Date.now() - errorUpdatedAt >= RETRY_MS;
  }
  if (last.changes === changes) return false;
  const hasRested = Date.now() - dataUpdatedAt >= REST_FACTOR * (dataUpdatedAt - last.atMs);
  return isStatus || (isLive && !error && hasRested);
}
