// Searches choose their own index as they go. A planner would judge by statistics that may be absent or
// stale, and one wrong guess turns a page into a scan of the whole history.
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { EntitySchema } from 'typeorm';
import type { Queries } from './queries';
import { orderOf, probe, type Range, type Source, type Stride } from './stride';
import { isStorable, type PlacedRow } from './table';

const MIN_ROWS = 16;
const MAX_ROWS = 512;

export interface Search extends Range {
  /** How many matches are wanted. */
  limit: number;
}

/** Every match is listed by at least one of these. */
export type Clause = Source[];

export function equal<Row>(
  { options }: EntitySchema<Row>,
  column: keyof Row & string,
  values: (string | number)[],
): Clause {
  return [...new Set(values)]
    .filter((value) => typeof value === 'number' || isStorable(value))
    .map((value) => ({ table: options.name, condition: `${column} = ?`, values: [value] }));
}

/** Pages of rows, in order, among which are all that meet the clauses; the caller checks each. */
export async function* candidateRows<Row extends PlacedRow>(
  database: Queries,
  entity: EntitySchema<Row>,
  clauses: Clause[],
  search: Search,
): AsyncGenerator<Row[]> {
  const usable =
    clauses.length > 0 ? clauses : [[{ table: entity.options.name, condition: '1 = 1', values: [] }]];
  for await (const positions of candidatePositions(database, usable, search))
    yield await rowsAt(database, entity, positions, search);
}

export function rowsAt<Row extends PlacedRow>(
  database: Queries,
  { options }: EntitySchema<Row>,
  positions: number[],
  range: Range,
): Promise<Row[]> {
  if (positions.length === 0) return Promise.resolve([]);
  return database.query<Row>(
    `SELECT * FROM ${options.name} WHERE workspace = ? AND ${database.among('position')} ${orderOf(range)}`,
    [range.workspace, JSON.stringify(positions)],
  );
}

/** As `candidateRows`, but their positions. With one clause or none, there is nothing left to check. */
export async function* candidatePositions(
  database: Queries,
  clauses: Clause[],
  search: Search,
): AsyncGenerator<number[]> {
  if (clauses.some((clause) => clause.length === 0)) return;
  const rest = { ...search };
  let rows = Math.min(Math.max(search.limit, MIN_ROWS), MAX_ROWS);
  while (rest.from < rest.to) {
    const { positions, length } = await nextStride(database, clauses, rest, rows);
    do {
      const page = positions.splice(0, rows);
      // Even if it is empty, so that a long search can be paced or given up.
      yield page;
      rows = Math.min(2 * rows, MAX_ROWS);
      await yieldToOthers();
    } while (positions.length > 0);
    if (rest.newestFirst) rest.to -= length;
    else rest.from += length;
  }
}

/** Goes as far as the sparsest clause does, so the work is bounded by the rarest thing asked for. */
async function nextStride(database: Queries, clauses: Clause[], range: Range, rows: number): Promise<Stride> {
  const whole = range.to - range.from;
  if (clauses.length === 0) {
    const length = Math.min(rows, whole);
    const positionAt = (step: number): number =>
      range.newestFirst ? range.to - 1 - step : range.from + step;
    return { positions: Array.from({ length }, (_, step) => positionAt(step)), length };
  }
  const strides: Stride[] = [];
  for (const clause of clauses) {
    const stride = await probe(database, clause, range, rows);
    if (stride.length === whole && stride.positions.length <= rows) return stride;
    strides.push(stride);
  }
  const density = ({ positions, length }: Stride): number => positions.length / length;
  return strides.sort((a, b) => density(a) - density(b)).reduce((kept, other) => narrow(kept, other, range));
}

/** Drops what the other stride has passed over. */
function narrow({ positions, length }: Stride, other: Stride, { from, to, newestFirst }: Range): Stride {
  const listed = new Set(other.positions);
  const isBeyond = (position: number): boolean =>
    (newestFirst ? to - 1 - position : position - from) >= other.length;
  return { positions: positions.filter((position) => listed.has(position) || isBeyond(position)), length };
}

export async function firstOf<Row>(pages: AsyncIterable<Row[]>, limit: number): Promise<Row[]> {
  const found: Row[] = [];
  for await (const page of pages) {
    found.push(...page);
    if (found.length >= limit) break;
  }
  return found.slice(0, limit);
}
