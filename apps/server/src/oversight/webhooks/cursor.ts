import type { Cursor } from '@docket/engine';
import { decodeLeaf, UnreadableEventError, type StoredEvent } from '@docket/events';
import type { WorkspaceLedger } from '@docket/ledger';
import { hashLeaf } from '@docket/proof';

/** A long way behind, a webhook still stores its progress this often. */
export const MOST_EVENTS_SCANNED = 10_000;

export function cursorPast({ position, leaf }: StoredEvent): Cursor {
  return { next: position + 1, leafHash: hashLeaf(leaf).toString('hex') };
}

export async function cursorPastPosition({ history }: WorkspaceLedger, position: number): Promise<Cursor> {
  const [event] = await history.readAt([position]);
  if (!event) throw new UnreadableEventError(position, 'is missing');
  return cursorPast(event);
}

export async function fitsLedger({ history }: WorkspaceLedger, { next, leafHash }: Cursor): Promise<boolean> {
  const [last] = await history.readAt([next - 1]);
  return last !== undefined && cursorPast(last).leafHash === leafHash;
}

/** Moves up to the next event of one of the types, and gives that event if it met one. */
export async function seek(
  ledger: WorkspaceLedger,
  start: Cursor,
  types: readonly string[],
): Promise<{ cursor: Cursor; event?: StoredEvent }> {
  // Most leaves are ruled out without being parsed.
  const isWanted = (event: StoredEvent): boolean =>
    types.some((type) => event.leaf.includes(type)) && types.includes(decodeLeaf(event).type);
  let cursor = start;
  for await (const page of ledger.history.scan(
    start.next,
    Math.min(ledger.size, start.next + MOST_EVENTS_SCANNED),
  )) {
    const index = page.findIndex(isWanted);
    const passed = page[(index === -1 ? page.length : index) - 1];
    if (passed) cursor = cursorPast(passed);
    if (index !== -1) return { cursor, event: page[index] };
  }
  return { cursor };
}
