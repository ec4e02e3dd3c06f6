import { decodeEvent, startsOf, type LedgerEvent } from '@docket/events';
import { laterEventsLookup } from './lookups';
import type { LedgerReader } from './store';

export interface Recalled {
  requests: Map<string, LedgerEvent[]>;
  eventsByStart: Map<number, LedgerEvent[]>;
}

/** What some writes have declared that they will read, from a ledger of this size. */
export async function recallFor(
  reader: LedgerReader,
  writes: { recall?: string[]; eventsOf?: number }[],
  size: number,
): Promise<Recalled> {
  const keys: string[] = [];
  const starts: number[] = [];
  for (const { recall, eventsOf } of writes) {
    if (recall) keys.push(...recall);
    if (eventsOf !== undefined) starts.push(eventsOf);
  }
  return {
    requests: await recallRequests(reader, keys),
    eventsByStart: await recallEventsOf(reader, starts, size),
  };
}

/** For each key that is filed, its inputs, each followed by its first conclusion. */
async function recallRequests(reader: LedgerReader, keys: string[]): Promise<Map<string, LedgerEvent[]>> {
  const recalled = new Map<string, LedgerEvent[]>();
  const lookups = keys.length === 0 ? [] : await reader.lookUp([...new Set(keys)]);
  if (lookups.length === 0) return recalled;

  const keyByInput = new Map(lookups.map(({ key, position }) => [position, key]));
  for (const stored of await reader.readAt(lookups.flatMap(({ position }) => [position, position + 1]))) {
    const event = decodeEvent(stored);
    const key = keyByInput.get(event.cause ?? event.position);
    if (key !== undefined) append(recalled, key, [event]);
  }
  return recalled;
}

/** For each of the positions that begins a proposal or an attempt, all its events before `size`, in order. */
export async function recallEventsOf(
  reader: LedgerReader,
  starts: number[],
  size: number,
): Promise<Map<number, LedgerEvent[]>> {
  const eventsByStart = new Map<number, LedgerEvent[]>();
  if (starts.length === 0) return eventsByStart;
  const wanted = new Set(starts);
  const later = await reader.lookUp([...wanted].map(laterEventsLookup));
  const positions = [...starts.flatMap((each) => [each, each + 1]), ...later.map(({ position }) => position)];

  for (const stored of await reader.readAt(positions.filter((position) => position < size))) {
    const event = decodeEvent(stored);
    for (const start of startsOf(event)) if (wanted.has(start)) append(eventsByStart, start, [event]);
  }
  return eventsByStart;
}

export function append<Key>(groups: Map<Key, LedgerEvent[]>, key: Key, events: LedgerEvent[]): void {
  const group = groups.get(key);
  if (group) group.push(...events);
  else groups.set(key, events);
}
