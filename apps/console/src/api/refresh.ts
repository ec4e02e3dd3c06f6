// Decides which queries are asked again, and when. On a quiet ledger that is none.
import type { Query } from '@tanstack/react-query';
import { cache, isPassingFault } from './cache';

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

/** A request that was sent into an outage may never be answered. */
export function giveUpOnUnanswered(): void {
  void cache.cancelQueries({ fetchStatus: 'fetching', predicate: (query) => !STATUS.predicate(query) });
}

function isDue(query: Query): boolean {
  const { dataUpdatedAt, error, errorUpdatedAt, status } = query.state;
  const last = asked.get(query);
  if (!last) return false;
  const [isStatus, isOld] = [STATUS.predicate(query), last.changes < changes];
  if (error && isPassingFault(error)) return Date.now() - errorUpdatedAt >= RETRY_MS;
  if (status === 'pending') return true;
  if (isStatus) return isOld;
  // It was given up, if its answer is older than its last asking.
  const restMs = REST_FACTOR * (dataUpdatedAt - last.atMs);
  return (
    query.meta?.live === true && !error && (restMs < 0 || (isOld && Date.now() - dataUpdatedAt >= restMs))
  );
}
