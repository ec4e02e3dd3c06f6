import type { Order, PageInfo } from '@docket/contract';
import { Refusal } from '@docket/events';
import { containerBytes } from '@docket/json';
import type { Limits } from '../config/limits';
import type { Caller } from '../workspaces/caller';
import { loadWithin, memoryOfViews } from './load-within';

/** A page of large items ends early, once it holds this much. */
const MAX_PAGE_BYTES = 16 * 1024 * 1024;

export interface PageArgs {
  first?: number | null;
  after?: string | null;
  order?: Order | null;
}

export interface Page<T> {
  nodes: T[];
  pageInfo: PageInfo;
}

export function pageSize({ first }: PageArgs, limits: Limits): number {
  const size = first ?? 50;
  if (size < 0) throw new Refusal('BAD_INPUT', '"first" cannot be negative.');
  if (size > limits.pageSize)
    throw new Refusal('TOO_LARGE', `A page of ${size} is over the limit of ${limits.pageSize}.`);
  return size;
}

/** An id or a cursor that stands for a position. */
export function toPosition(text: string): number | undefined {
  return /^(?:0|[1-9]\d{0,14})$/.test(text) ? Number(text) : undefined;
}

/** The first position that a page may hold. */
export function startPosition({ after }: PageArgs): number {
  if (after === undefined || after === null) return 0;
  const position = toPosition(after);
  if (position === undefined)
    throw new Refusal('BAD_INPUT', '"after" must be the endCursor of an earlier page.');
  return position + 1;
}

/** The positions that a page may hold: after its cursor, from `since` and before `until`. */
export async function positionRange(
  { workspace, size }: Caller,
  args: PageArgs,
  { since, until }: { since?: string | null; until?: string | null },
): Promise<{ from: number; to: number; newestFirst: boolean }> {
  const { history } = workspace.ledger;
  const from = since ? await history.sizeBefore(since, size) : 0;
  const to = until ? await history.sizeBefore(until, size) : size;
  const start = startPosition(args);
  if (args.order !== 'NEWEST_FIRST') return { from: Math.max(start, from), to, newestFirst: false };
  return { from, to: start === 0 ? to : Math.min(to, start - 1), newestFirst: true };
}

/** `items` starts after the cursor, and has more than `size` entries if another page follows. */
export function toPage<T>(items: T[], size: number, cursorOf: (item: T) => string | number): Page<T> {
  const nodes = items.slice(0, size);
  const last = nodes.at(-1);
  return {
    nodes,
    pageInfo: {
      hasNextPage: items.length > size,
      endCursor: last === undefined ? null : String(cursorOf(last)),
    },
  };
}

/** As `toPage`, for items that must be loaded from the ledger and may be large. */
export async function loadPage<T extends { position: number; bytes: number }>(
  caller: Caller,
  positions: number[],
  size: number,
  load: (positions: number[]) => Promise<T[]>,
): Promise<Page<T>> {
  const nodes: T[] = [];
  let [taken, bytes] = [0, 0];
  for (const part of await caller.workspace.ledger.history.inParts(positions.slice(0, size))) {
    if (bytes >= MAX_PAGE_BYTES) break;
    const loaded = await loadWithin(caller, () => load(part), { sizeOf: memoryOfViews });
    if (loaded.length !== part.length)
      throw new Refusal('UNAVAILABLE', 'The views do not match the ledger. Rebuild them.');
    // The ledger gives them oldest first, whichever way they were asked for.
    nodes.push(...loaded.sort((a, b) => part.indexOf(a.position) - part.indexOf(b.position)));
    taken += part.length;
    bytes += loaded.reduce((sum, node) => sum + node.bytes, containerBytes(loaded));
  }
  return {
    nodes,
    pageInfo: { hasNextPage: taken < positions.length, endCursor: nodes.at(-1)?.position.toString() ?? null },
  };
}
