import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useRef } from 'react';
import { noteErasure, refreshLive } from '../api/cache';
import { graphql, type ResultOf } from '../api/graphql';
import { request } from '../api/request';

const BEAT_MS = 2000;
/** A server that hangs is as lost as one that is down. */
const PATIENCE_MS = 8000;

export const PULSE = graphql(`
  query Pulse {
    me { id name roles ownStanding }
    clock { offsetMs offset correctedAt problem }
    workspace { name standing readOnlyReason exposedKeys }
    lastErasure
  }
`);

const LAST_EVENT = graphql(`
  query LastEvent { events(order: NEWEST_FIRST, first: 1) { nodes { position } } }
`);

export type Pulse = ResultOf<typeof PULSE>;

export function usePulse(): UseQueryResult<Pulse> {
  return useQuery({
    queryKey: ['pulse'],
    async queryFn() {
      const pulse = await request(PULSE, {}, { signal: AbortSignal.timeout(PATIENCE_MS) });
      noteErasure(pulse.lastErasure);
      return pulse;
    },
    meta: { pulse: true },
    refetchInterval: BEAT_MS,
    refetchIntervalInBackground: true,
    refetchOnWindowFocus: true,
    structuralSharing: true,
    retry: false,
  });
}

/**
 * Refreshes the page when the ledger has grown. Asking costs the same however busy the ledger is, where a
 * subscription would send the browser every event. Whoever may not read events refreshes on every beat.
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
      // The first beat cannot tell what has changed since the page asked, so the second refreshes it.
      const isFirst = seen.current.changedAtMs === 0;
      if (position === undefined || position !== seen.current.position)
        seen.current = { position, changedAtMs: Date.now() };
      if (!isFirst) refreshLive(seen.current.changedAtMs);
      return null;
    },
    refetchInterval: BEAT_MS,
    refetchOnWindowFocus: true,
  });
}
