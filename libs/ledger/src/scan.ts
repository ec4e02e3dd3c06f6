import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { storedSize, UnreadableEventError, type StoredEvent } from '@docket/events';
import type { LedgerReader } from './store';

/** Small enough that working through one page never keeps the gate waiting for long. */
const PAGE_EVENTS = 256;
const PAGE_BYTES = 256 * 1024;

/** Pages of the events from `from` up to but not including `to`. It never passes a gap. */
export async function* scan(reader: LedgerReader, from: number, to: number): AsyncGenerator<StoredEvent[]> {
  for (let next = from; next < to;) {
    const whole = await readPage(reader, next, Math.min(to, next + PAGE_EVENTS));
    if (whole.length === 0) throw new UnreadableEventError(next, 'is missing');
    for (const page of byBytes(whole)) {
      yield page;
      next += page.length;
      // A thread's answers are handled one after another, so a long scan could starve everything else.
      if (next < to) await yieldToOthers();
    }
  }
}

function* byBytes(events: StoredEvent[]): Generator<StoredEvent[]> {
  let [from, bytes] = [0, 0];
  for (const [index, stored] of events.entries()) {
    bytes += storedSize(stored);
    if (bytes < PAGE_BYTES && index < events.length - 1) continue;
    yield events.slice(from, index + 1);
    [from, bytes] = [index + 1, 0];
  }
}

/** As many of those events as fit one read, up to the first that is missing. */
export async function readPage(reader: LedgerReader, from: number, to: number): Promise<StoredEvent[]> {
  const page = await reader.read(from, to);
  const gap = page.findIndex(({ position }, index) => position !== from + index);
  return gap === -1 ? page : page.slice(0, gap);
}
