import type { LedgerEvent, StoredEvent } from '@docket/events';
import type { Workspace } from '../../core/workspaces/workspaces';

const POSITIONS_PER_READ = 256;

/** An event with no content, and unchecked: for choosing and counting. */
export function leafOf({ leaf }: StoredEvent): LedgerEvent {
  return JSON.parse(leaf) as LedgerEvent;
}

/** Pages of the events at some positions, in their order. */
export async function* readInPages(
  { ledger }: Workspace,
  positions: number[],
): AsyncGenerator<StoredEvent[]> {
  for (let start = 0; start < positions.length; start += POSITIONS_PER_READ) {
    yield await ledger.history.readAt(positions.slice(start, start + POSITIONS_PER_READ));
    // With SQLite nothing above really waits, so a long read would starve everything else.
    await new Promise(setImmediate);
  }
}

/** With no repeats. A typed array sorts a million of them without keeping the gate waiting. */
export function inOrder(positions: number[]): number[] {
  const sorted = Float64Array.from(positions).sort();
  return Array.from(sorted.filter((position, index) => position !== sorted[index - 1]));
}
