import { QueryClient } from '@tanstack/react-query';
import { credential } from '../credentials/credential';
import { Store } from '../store';
import { ApiError } from './request';

const PASSING_FAULTS = ['UNREACHABLE', 'UNAVAILABLE', 'RATE_LIMITED'];

export function isPassingFault(error: unknown): boolean {
  return error instanceof ApiError && PASSING_FAULTS.includes(error.code);
}

export const cache = new QueryClient({
  defaultOptions: {
    queries: {
      // The server may be on this machine, so the browser's idea of being offline says nothing.
      networkMode: 'always',
      refetchOnWindowFocus: false,
      // Comparing two copies of a large tree would hold up the page.
      structuralSharing: false,
      gcTime: 60_000,
      retry: (failures, error) => failures < 2 && isPassingFault(error),
    },
    mutations: { networkMode: 'always', gcTime: 0 },
  },
});

/** How many times content was erased while this tab was open. */
export const erasuresSeen = new Store(0);
let lastErasure: number | null | undefined;

/** After an erasure by anyone, every answer that this tab has kept may hold what is gone from the ledger. */
export function noteErasure(position: number | null): void {
  const isNew = lastErasure !== undefined && position !== lastErasure;
  lastErasure = position;
  if (!isNew) return;
  erasuresSeen.set(erasuresSeen.get() + 1);
  for (const query of cache.getQueryCache().findAll({ predicate: ({ meta }) => meta?.isStatus !== true })) {
    if (!query.isActive()) {
      query.reset();
      continue;
    }
    // Emptying it first would close the forms that stand on it. One that cannot be asked again is emptied after all.
    const filter = { queryKey: query.queryKey, exact: true };
    cache
      .cancelQueries(filter)
      .then(() => cache.refetchQueries(filter, { throwOnError: true }))
      .catch(() => query.setState({ data: undefined }));
  }
}

// Nothing that one person was shown is kept for the next.
let session = credential.get()?.session;
credential.subscribe(() => {
  if (credential.get()?.session === session) return;
  cache.clear();
  lastErasure = undefined;
  session = credential.get()?.session;
});
