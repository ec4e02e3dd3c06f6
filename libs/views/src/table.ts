import type { LedgerEvent } from '@docket/events';
import {
  Between,
  EntitySchema,
  type EntityManager,
  type EntitySchemaColumnOptions,
  type FindOperator,
} from 'typeorm';

/** Few sizes, so that SQLite's prepared statements are used again. */
const ROWS_PER_STATEMENT = [64, 8, 1];

type BaseType = 'text' | 'bigint' | 'double precision';

export interface TableLayout<Row> {
  name: string;
  /** A `?` after a type makes the column optional. */
  columns: Record<keyof Row, BaseType | `${BaseType}?`>;
  /** `workspace` and `position` unless stated. In the order of the columns. */
  key?: (keyof Row & string)[];
  /** Each gets an index of its own, in which equal values are in order of position. */
  indexed?: (keyof Row & string)[];
}

export interface PlacedRow {
  workspace: string;
  position: number;
}

/** A table that follows from the ledger. It is made again whenever the layout of any table changes. */
export interface View<Row extends PlacedRow = PlacedRow> {
  table: EntitySchema<Row>;
  /** The rows that a run of events adds. None may lie after the event that makes it. */
  rows(workspace: string, events: LedgerEvent[]): Row[];
  /** For a view whose rows may meet those of an earlier run: the SQL that merges them. */
  onConflict?: string;
  /** Changes the rows of earlier runs, in the same transaction. */
  amend?(manager: EntityManager, workspace: string, events: LedgerEvent[]): Promise<void>;
  /** For a view that draws on content: redoes that for these events, whose content has been erased. */
  purge?(manager: EntityManager, workspace: string, events: LedgerEvent[]): Promise<void>;
  /** For a row that later events change or add: what it was when the ledger had this size. */
  asOf?(row: Row, size: number): Row | undefined;
}

export function defineTable<Row>(layout: TableLayout<Row>): EntitySchema<Row> {
  const { name, key = ['workspace', 'position'], indexed = [] } = layout;
  const types: Record<string, string> = layout.columns;
  const columns = Object.entries(types).map(([column, type]): [string, EntitySchemaColumnOptions] => [
    column,
    {
      type: type.replace('?', '') as BaseType,
      nullable: type.endsWith('?'),
      primary: (key as string[]).includes(column),
    },
  ]);
  const indices = indexed.map((column) => ({
    name: `${name}_by_${column}`,
    columns: [...new Set(['workspace', column, 'position'])],
    where: types[column]?.endsWith('?') ? `${column} IS NOT NULL` : undefined,
  }));
  return new EntitySchema<Row>({ name, columns: Object.fromEntries(columns) as never, indices });
}

/** Plain SQL, since TypeORM's builder costs more for each row than a decision does. */
export async function insertRows<Row extends object>(
  manager: EntityManager,
  entity: EntitySchema<Row>,
  rows: Row[],
  onConflict: string = '',
): Promise<void> {
  if (rows.length === 0) return;
  const { name: table, columns } = entity.options;
  // Most optional columns are empty in most runs.
  const names = (Object.keys(columns) as (keyof Row & string)[]).filter((name) =>
    rows.some((row) => (row[name] ?? null) !== null),
  );
  const into = `INSERT INTO ${table} (${names.join(', ')})`;
  if (isOnPostgres(manager)) {
    const sql = `${into} SELECT ${names.join(', ')} FROM json_populate_recordset(NULL::${table}, $1) ${onConflict}`;
    await manager.query(sql, [JSON.stringify(rows, names)]);
    return;
  }
  const tuple = `(${names.map(() => '?').join(', ')})`;
  let at = 0;
  for (const count of ROWS_PER_STATEMENT) {
    const sql = `${into} VALUES ${Array(count).fill(tuple).join(', ')} ${onConflict}`;
    for (; at + count <= rows.length; at += count) {
      const values = [];
      for (const row of rows.slice(at, at + count)) for (const name of names) values.push(row[name] ?? null);
      await manager.query(sql, values);
    }
  }
}

/** Plain SQL has `?` for each value, and PostgreSQL wants them numbered. */
export function withPlaceholders(sql: string, isPostgres: boolean): string {
  let count = 0;
  return isPostgres ? sql.replaceAll('?', () => `$${++count}`) : sql;
}

/** A condition that a column is in a list, given as one JSON value. */
export function among(column: string, isPostgres: boolean, type: string = 'bigint'): string {
  return isPostgres
    ? `${column} = ANY (ARRAY(SELECT json_array_elements_text(?::json)::${type}))`
    : `${column} IN (SELECT value FROM json_each(?))`;
}

export function isOnPostgres(manager: EntityManager): boolean {
  return manager.connection.options.type === 'postgres';
}

export function runSql<Row>(manager: EntityManager, sql: string, values: unknown[]): Promise<Row[]> {
  return manager.query<Row[]>(withPlaceholders(sql, isOnPostgres(manager)), values);
}

/** The rows that have any of these values in an indexed column. */
export async function rowsAmong<Row extends PlacedRow>(
  manager: EntityManager,
  { options }: EntitySchema<Row>,
  workspace: string,
  column: keyof Row & string,
  values: (string | number)[],
): Promise<Row[]> {
  if (values.length === 0) return [];
  const list = JSON.stringify([...new Set(values)]);
  const type = typeof values[0] === 'number' ? 'bigint' : 'text';
  // One look for each value. Given the whole list, a planner with no statistics would scan the workspace.
  const sql = isOnPostgres(manager)
    ? `SELECT found.* FROM json_array_elements_text(?::json) AS sought,
       LATERAL (SELECT * FROM ${options.name} WHERE workspace = ? AND ${column} = sought::${type} OFFSET 0) AS found`
    : `SELECT found.* FROM json_each(?) AS sought
       CROSS JOIN ${options.name} AS found ${column === 'position' ? '' : `INDEXED BY ${options.name}_by_${column}`}
       WHERE workspace = ? AND ${column} = sought.value`;
  return runSql<Row>(manager, sql, [list, workspace]);
}

export async function deleteRows<Row extends PlacedRow>(
  manager: EntityManager,
  { options }: EntitySchema<Row>,
  workspace: string,
  positions: number[],
): Promise<void> {
  if (positions.length === 0) return;
  const sql = `DELETE FROM ${options.name} WHERE workspace = ? AND ${among('position', isOnPostgres(manager))}`;
  await runSql(manager, sql, [workspace, JSON.stringify(positions)]);
}

/** PostgreSQL refuses a NUL, which no stored name holds. */
export function isStorable(text: string): boolean {
  return !text.includes('\0');
}

/**
 * Both ends included. They go as text, which both databases convert: TypeORM writes a number into SQLite's statement,
 * and each range would then hold the memory of a statement of its own until the next full collection.
 */
export function positionsBetween(first: number, last: number): FindOperator<number> {
  return Between(String(first), String(last)) as unknown as FindOperator<number>;
}
