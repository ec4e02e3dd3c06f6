import type Sqlite from 'better-sqlite3';
import { escapeIdentifier, type PoolClient } from 'pg';
import { PAGE_BYTES } from '../store';

const PAGE_ROWS = 1000;

/** SQLite overwrites destroyed content with zeros, where PostgreSQL sets it to null or deletes the row. */
const IS_DESTROYED = "substr(CAST(content AS BLOB), 1, 1) IS x'00'";
const unlessDestroyed = (column: string): string => `iif(${IS_DESTROYED}, NULL, ${column}) AS ${column}`;

/** For the tables whose rows differ between the two. */
const SELECTIONS: Record<string, string> = {
  ledger_events: `SELECT workspace, position, leaf, ${unlessDestroyed('salt')}, ${unlessDestroyed('content')} FROM ledger_events`,
  ledger_replacements: `SELECT * FROM ledger_replacements WHERE NOT ${IS_DESTROYED}`,
  snapshots: 'SELECT workspace, erasure, size, body FROM snapshots',
  snapshot_parts: 'SELECT workspace, erasure, size, id, body FROM snapshot_parts',
};

/** Whatever tables the file has, so that none that a later release adds is left behind. */
export function tablesOf(source: Sqlite.Database): string[] {
  const sql = `SELECT name FROM sqlite_schema
               WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '*_migrations' ORDER BY name`;
  return source.prepare<[], string>(sql).pluck().all();
}

export async function copyTable(
  source: Sqlite.Database,
  target: PoolClient,
  table: string,
  onRows: (rows: number) => void,
): Promise<void> {
  const name = escapeIdentifier(table);
  const select = source.prepare<[], unknown[]>(SELECTIONS[table] ?? `SELECT * FROM ${name}`).raw();
  const columns = select.columns().map((column) => escapeIdentifier(column.name));
  let copied = 0;
  for (const rows of inPages(select.iterate())) {
    let parameter = 0;
    const tuples = rows.map((row) => `(${row.map(() => `$${++parameter}`).join(',')})`);
    await target.query(`INSERT INTO ${name} (${columns.join(', ')}) VALUES ${tuples.join(',')}`, rows.flat());
    onRows((copied += rows.length));
  }
  await target.query(`ANALYZE ${name}`);
}

function* inPages(rows: Iterable<unknown[]>): Generator<unknown[][]> {
  let page: unknown[][] = [];
  let bytes = 0;
  for (const row of rows) {
    page.push(row);
    for (const value of row) bytes += (value as { length?: number } | null)?.length ?? 0;
    if (page.length < PAGE_ROWS && bytes < PAGE_BYTES) continue;
    yield page;
    [page, bytes] = [[], 0];
  }
  if (page.length > 0) yield page;
}
