import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useRef } from 'react';
import { noteErasure, refreshLive } from '../api/cache';
import { graphql, type ResultOf } from '../api/graphql';
import { request } from '../api/request';

const POLL_MS = 2000;
/** A server that hangs is as lost as one that is down. */
const PATIENCE_MS = 8000;

export const SESSION_STATUS = graphql(`
  query SessionStatus {
    me { id name roles ownStanding }
    clock { offsetMs offset correctedAt problem }
    workspace { name standing readOnlyReason exposedKeys }
    lastErasure
  }
`);

const LAST_EVENT = graphql(`
  query LastEvent { events(order: NEWEST_FIRST, first: 1) { nodes { position } } }
`);

export type SessionStatus = ResultOf<typeof SESSION_STATUS>;

export function useSessionStatus(): UseQueryResult<SessionStatus> {
  return useQuery({
    queryKey: ['status'],
    async queryFn() {
      const status = await request(SESSION_STATUS, {}, { signal: AbortSignal.timeout(PATIENCE_MS) });
      noteErasure(status.lastErasure);
      return status;
    },
    meta: { isStatus: true },
    refetchInterval: POLL_MS,
    refetchIntervalInBackground: true,
    refetchOnWindowFocus: true,
    structuralSharing: true,
    retry: false,
  });
}

/**
 * Refreshes the page when the ledger has grown. Asking costs the same however busy the ledger is, where a
 * subscription would send the browser every event. Whoever may not read events refreshes on every poll.
 */
export function useLiveUpdates(canReadEvents: boolean): void {
  const seen = useRef({ position: undefined as number | undefined, changedAtMs: 0 });
  useQuery({
    queryKey: ['last event'],
    async queryFn() {
      const signal = AbortSignal.timeout(PATIENCE_MS);
      const answer = canReadEvents
        ? await request(LAST_EVENT, {}, { signal }).catch(() => undefined)
        : undefined;
      const position = answer?.events.nodes[0]?.position;
      // The first poll cannot tell what has changed since the page asked, so the second refreshes it.
      const isFirst = seen.current.changedAtMs === 0;
      if (position === undefined || position !== seen.current.position)
        seen.current = { position, changedAtMs: Date.now() };
      if (!isFirst) refreshLive(seen.current.changedAtMs);
      return null;
    },
    refetchInterval: POLL_MS,
    refetchOnWindowFocus: true,
  });
}
