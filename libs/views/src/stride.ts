// One look into the indexes of a clause.
import type { Queries } from './queries';

/** How far one query scans. That takes a few milliseconds, for which SQLite holds the gate's thread. */
export const SCAN_POSITIONS = 16_384;

export interface Range {
  workspace: string;
  /** From this position up to but not including `to`. */
  from: number;
  to: number;
  newestFirst?: boolean;
}

/** The positions that an index lists. */
export interface Source {
  table: string;
  condition: string;
  values: (string | number)[];
  /** If a row stands for so many positions, with a column `bits` that says which of them it lists. */
  block?: number;
  /** If no index serves the condition, so that each row in the range must be looked at. */
  isScan?: boolean;
  /** If the table has no column `workspace`, because the condition can only match the rows of one. */
  isShared?: boolean;
}

/** All that some sources list, in order, among the first `length` positions of a range. */
export interface Stride {
  positions: number[];
  length: number;
}

interface Listed {
  part: number;
  position: number;
  bits: number;
}

/** Reads at most `rows` rows of each source, and so gets as far as the densest of them does. */
export async function probe(
  database: Queries,
  sources: Source[],
  range: Range,
  rows: number,
): Promise<Stride> {
  const { workspace, newestFirst } = range;
  const reach = sources.some(({ isScan }) => isScan) ? SCAN_POSITIONS : Infinity;
  const from = newestFirst ? Math.max(range.from, range.to - reach) : range.from;
  const to = newestFirst ? range.to : Math.min(range.to, range.from + reach);
  const parts = sources.map(
    ({ table, condition, block, isShared }, part) =>
      `SELECT * FROM (SELECT ${part} AS part, position, ${block ? 'bits' : '1 AS bits'} FROM ${table}
       WHERE ${isShared ? '' : 'workspace = ? AND '}${condition} AND position >= CAST(? AS bigint) AND position < CAST(? AS bigint)
       ${orderOf(range)} LIMIT ${rows}) AS part${part}`,
  );
  // The casts are for FTS5, which ignores a bound that is not an integer, and a JavaScript number is none.
  const listed = await database.query<Listed>(
    parts.join(' UNION ALL '),
    sources.flatMap(({ values, block = 1, isShared }) => [
      ...(isShared ? [] : [workspace]),
      ...values,
      from - (from % block),
      to,
    ]),
  );

  let [low, high] = [from, to];
  sources.forEach(({ block = 1 }, index) => {
    const starts = listed.filter(({ part }) => part === index).map(({ position }) => position);
    if (starts.length < rows) return;
    if (newestFirst) low = Math.max(low, Math.min(...starts));
    else high = Math.min(high, Math.max(...starts) + block);
  });
  const found = new Set<number>();
  for (const row of listed)
    for (const position of positionsIn(row)) if (position >= low && position < high) found.add(position);
  return { positions: [...found].sort((a, b) => (newestFirst ? b - a : a - b)), length: high - low };
}

export function positionsIn({ position, bits }: Omit<Listed, 'part'>): number[] {
  const positions = [];
  for (let [at, rest] = [position, bits]; rest > 0; at++, rest = Math.floor(rest / 2))
    if (rest % 2 === 1) positions.push(at);
  return positions;
}

export function orderOf({ newestFirst }: Range): string {
  return `ORDER BY position ${newestFirst ? 'DESC' : 'ASC'}`;
}
