// Finds what a write needs from the past: an earlier try of its request, or the events of a proposal.
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { decodeEvent, startsOf, type LedgerEvent, type StoredEvent } from '@docket/events';
import type { Fold } from './fold';
import { laterEventsLookup } from './lookups';
import type { LedgerReader, LedgerWriter, Lookup } from './store';

/** Of committed events, as stored. Enough for the outcomes of the last two hundred calls. */
const RECENT_BYTES = 256 * 1024;
/** One request may have recorded tens of thousands, and other workspaces must not wait while they are decoded. */
const EVENTS_PER_READ = 1000;

/** Of the content that is read from the store for one batch, unless a single write needs more. */
const MAX_RECALLED_BYTES = 8 * 1024 * 1024;

class TooMuchToRecall extends Error {}

export interface Recalled {
  requests: Map<string, LedgerEvent[]>;
  eventsByStart: Map<number, LedgerEvent[]>;
}

interface Recorded {
  events: LedgerEvent[];
  lookups: Lookup[];
  bytes: number;
}

/** Where events are recalled from. Both give what they find in order of position. */
interface Source {
  /** No event before `since` is filed under any of the keys. */
  lookUp(keys: string[], since: number): Promise<Lookup[]>;
  eventsAt(positions: number[]): Promise<LedgerEvent[]>;
}

/**
 * The end of the ledger, as this server has just decided it. It holds all that is not yet committed, which the
 * store cannot show, and a little more, so that a follow-up to a recent proposal need not ask the store.
 */
export class RecentEvents {
  private fold: Fold | undefined;
  /** The position of the first of `events`. */
  private from = 0;
  private events: LedgerEvent[] = [];
  private batches: { events: number; lookups: Lookup[]; bytes: number }[] = [];
  private readonly lookups = new Map<string, Lookup[]>();
  private bytes = 0;

  /** Starts again if the fold was reloaded, or has taken in another server's events. */
  follow(fold: Fold): void {
    if (fold === this.fold && fold.size === this.from + this.events.length) return;
    this.clear();
    [this.fold, this.from] = [fold, fold.size];
  }

  clear(): void {
    if (!this.fold) return;
    [this.fold, this.events, this.batches, this.bytes] = [undefined, [], [], 0];
    this.lookups.clear();
  }

  add({ events, lookups, bytes }: Recorded): void {
    if (events.length === 0) return;
    for (const event of events) this.events.push(event);
    for (const lookup of lookups) append(this.lookups, lookup.key, [lookup]);
    this.batches.push({ events: events.length, lookups, bytes });
    this.bytes += bytes;
  }

  trim(committedSize: number): void {
    for (let [oldest] = this.batches; oldest && this.bytes > RECENT_BYTES; [oldest] = this.batches) {
      if (this.from + oldest.events > committedSize) return;
      this.batches.shift();
      this.events.splice(0, oldest.events);
      this.from += oldest.events;
      this.bytes -= oldest.bytes;
      for (const { key } of oldest.lookups) {
        const filed = this.lookups.get(key);
        // All of a key's at once, since one request may have filed tens of thousands.
        const kept = filed?.findIndex(({ position }) => position >= this.from) ?? -1;
        if (kept === -1) this.lookups.delete(key);
        else if (kept > 0) filed?.splice(0, kept);
      }
    }
  }

  /** What the first `count` of the writes have declared that they will read: all of them, unless that is too much. */
  async recall(
    writer: LedgerWriter,
    writes: { work: { recall?: string[]; eventsOf?: number } }[],
  ): Promise<Recalled & { count: number; bytes: number }> {
    const keys: string[] = [];
    const starts: number[] = [];
    for (const { work } of writes) {
      if (work.recall) keys.push(...work.recall);
      if (work.eventsOf !== undefined) starts.push(work.eventsOf);
    }
    let bytes = 0;
    const readAt = async (positions: number[]): Promise<StoredEvent[]> => {
      for (const size of await writer.contentSizes(positions)) bytes += size.bytes ?? 0;
      if (bytes > MAX_RECALLED_BYTES && writes.length > 1) throw new TooMuchToRecall();
      return writer.readAt(positions);
    };
    const source = this.over(storedBefore({ readAt, lookUp: (wanted) => writer.lookUp(wanted) }, this.from));
    try {
      const requests = await requestsIn(source, keys);
      return { requests, eventsByStart: await eventsByStartIn(source, starts), count: writes.length, bytes };
    } catch (error) {
      if (!(error instanceof TooMuchToRecall)) throw error;
      return this.recall(writer, writes.slice(0, Math.ceil(writes.length / 4)));
    }
  }

  private over(stored: Source): Source {
    return {
      lookUp: async (keys, since) => {
        const found = await stored.lookUp(keys, since);
        for (const key of keys) found.push(...(this.lookups.get(key) ?? []));
        return found;
      },
      eventsAt: async (positions) => {
        const found = await stored.eventsAt(positions);
        for (const position of [...new Set(positions)].sort((left, right) => left - right)) {
          const event = position < this.from ? undefined : this.events[position - this.from];
          if (event) found.push(event);
        }
        return found;
      },
    };
  }
}

/** For each of the positions that begins a proposal or an attempt, all its events before `size`, in order. */
export function recallEventsOf(
  reader: LedgerReader,
  starts: number[],
  size: number,
): Promise<Map<number, LedgerEvent[]>> {
  return eventsByStartIn(storedBefore(reader, size), starts);
}

/** A commit may land while the store is being asked, so whatever it shows from `size` on is left out. */
function storedBefore(reader: Pick<LedgerReader, 'lookUp' | 'readAt'>, size: number): Source {
  return {
    async lookUp(keys, since) {
      return since >= size ? [] : (await reader.lookUp(keys)).filter(({ position }) => position < size);
    },
    async eventsAt(positions) {
      const stored = [...new Set(positions)]
        .filter((each) => each < size)
        .sort((left, right) => left - right);
      const events = [];
      for (let from = 0; from < stored.length; from += EVENTS_PER_READ) {
        if (from > 0) await yieldToOthers();
        for (const event of await reader.readAt(stored.slice(from, from + EVENTS_PER_READ)))
          events.push(decodeEvent(event));
      }
      return events;
    },
  };
}

/** For each key that is filed, its inputs, each followed by its first conclusion. */
async function requestsIn(source: Source, keys: string[]): Promise<Map<string, LedgerEvent[]>> {
  const recalled = new Map<string, LedgerEvent[]>();
  const lookups = keys.length === 0 ? [] : await source.lookUp([...new Set(keys)], 0);
  if (lookups.length === 0) return recalled;

  const keyByInput = new Map(lookups.map(({ key, position }) => [position, key]));
  for (const event of await source.eventsAt(lookups.flatMap(({ position }) => [position, position + 1]))) {
    const key = keyByInput.get(event.cause ?? event.position);
    if (key !== undefined) append(recalled, key, [event]);
  }
  return recalled;
}

async function eventsByStartIn(source: Source, starts: number[]): Promise<Map<number, LedgerEvent[]>> {
  const recalled = new Map<number, LedgerEvent[]>();
  if (starts.length === 0) return recalled;
  const wanted = new Set(starts);
  const earliest = starts.reduce((least, start) => Math.min(least, start));
  const later = await source.lookUp([...wanted].map(laterEventsLookup), earliest);
  const positions = [...starts.flatMap((each) => [each, each + 1]), ...later.map(({ position }) => position)];

  for (const event of await source.eventsAt(positions))
    for (const start of startsOf(event)) if (wanted.has(start)) append(recalled, start, [event]);
  return recalled;
}

export function append<Key, Item>(groups: Map<Key, Item[]>, key: Key, items: Item[]): void {
  const group = groups.get(key);
  if (group) group.push(...items);
  else groups.set(key, items);
}
