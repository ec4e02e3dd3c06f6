// The index of what most events and proposals have: a type, an actor, an agent, a status, places, grants.
// A row stands for a block of positions, one to a bit, so a busy ledger adds far fewer rows than events.
import type { LedgerEvent } from '@docket/events';
import type { EntityManager } from 'typeorm';
import { placesIn, PLACE_PREFIX, termsOfPlace } from './places';
import type { Queries } from './queries';
import { positionsIn } from './stride';
import {
  defineTable,
  insertRows,
  isOnPostgres,
  isStorable,
  runSql,
  type PlacedRow,
  type View,
} from './table';
import { factsOf, isLate, subjectOf, termOf } from './term-facts';
import type { Clause } from './walk';

/** As many bits as a JavaScript number and both databases hold exactly. */
export const BLOCK = 48;

/** `position` is the first of its block. */
interface TermRow extends PlacedRow {
  term: string;
  /** The position again, for searches alone: a planner could otherwise scan the index that deletes use. */
  sought: number;
  bits: number;
}

export const terms = defineTable<TermRow>({
  name: 'view_terms',
  columns: { workspace: 'text', term: 'text', sought: 'bigint', position: 'bigint', bits: 'bigint' },
  key: ['workspace', 'term', 'sought'],
  indexed: ['position'],
});

const MERGE = 'ON CONFLICT (workspace, term, sought) DO UPDATE SET bits = view_terms.bits | excluded.bits';
const SEARCHED = `(SELECT workspace, term, sought AS position, bits FROM view_terms) AS terms`;

export function filedUnder(anyOf: string[]): Clause {
  return [...new Set(anyOf)]
    .filter(isStorable)
    .map((term) => ({ table: SEARCHED, condition: 'term = ?', values: [term], block: BLOCK }));
}

export async function keepFiledUnder(
  database: Queries,
  workspace: string,
  anyOf: string[],
  positions: number[],
): Promise<number[]> {
  const rows = await database.query<TermRow>(
    `SELECT position, bits FROM ${SEARCHED}
     WHERE workspace = ? AND ${database.among('position')} AND term IN (${anyOf.map(() => '?').join(', ')})`,
    [workspace, JSON.stringify(positions.map((position) => position - (position % BLOCK))), ...anyOf],
  );
  const listed = new Set(rows.flatMap(positionsIn));
  return positions.filter((position) => listed.has(position));
}

export const termsView: View<TermRow> = {
  table: terms,
  onConflict: MERGE,
  rows(workspace, events) {
    const blocks = new Blocks(workspace);
    for (const event of events) {
      blocks.add(event.position, termOf('type', event.type));
      blocks.add(event.position, termOf('actor', event.actor));
      if (!isLate(event)) for (const term of factsOf(event)) blocks.add(subjectOf(event), term);
    }
    return blocks.addPlaces(events).rows;
  },
  async purge(manager, workspace, events) {
    await forgetPlaces(manager, workspace, events);
    await insertRows(manager, terms, new Blocks(workspace).addPlaces(events).rows, MERGE);
  },
  asOf(row, size) {
    const bits = size - row.position >= BLOCK ? row.bits : row.bits % 2 ** (size - row.position);
    return bits === 0 ? undefined : { ...row, bits };
  },
};

async function forgetPlaces(manager: EntityManager, workspace: string, events: LedgerEvent[]): Promise<void> {
  const blocks = new Blocks(workspace);
  for (const { position } of events) blocks.add(position, PLACE_PREFIX);
  // SQLite's planner would scan all of the workspace's terms for each block.
  const table = isOnPostgres(manager) ? 'view_terms' : 'view_terms INDEXED BY view_terms_by_position';
  const inBlock = `workspace = ? AND position = ? AND term LIKE '${PLACE_PREFIX}%'`;
  for (const { position, bits } of blocks.rows) {
    const values = [2 ** BLOCK - 1 - bits, workspace, position];
    await runSql(manager, `DELETE FROM ${table} WHERE bits & ? = 0 AND ${inBlock}`, values);
    await runSql(manager, `UPDATE ${table} SET bits = bits & ? WHERE ${inBlock}`, values);
  }
}

class Blocks {
  readonly rows: TermRow[] = [];
  private readonly rowsByBlock = new Map<number, Map<string, TermRow>>();

  constructor(private readonly workspace: string) {}

  add(position: number, term: string): void {
    const offset = position % BLOCK;
    const row = this.rowFor(position - offset, term);
    const bit = 2 ** offset;
    if (Math.floor(row.bits / bit) % 2 === 0) row.bits += bit;
  }

  addPlaces(events: LedgerEvent[]): this {
    for (const [position, places] of placesIn(events))
      for (const place of places) for (const term of termsOfPlace(place)) this.add(position, term);
    return this;
  }

  private rowFor(position: number, term: string): TermRow {
    let block = this.rowsByBlock.get(position);
    if (!block) this.rowsByBlock.set(position, (block = new Map<string, TermRow>()));
    let row = block.get(term);
    if (!row) {
      block.set(term, (row = { workspace: this.workspace, position, term, sought: position, bits: 0 }));
      this.rows.push(row);
    }
    return row;
  }
}
