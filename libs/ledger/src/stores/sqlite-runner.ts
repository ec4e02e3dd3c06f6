import type Sqlite from 'better-sqlite3';

/** A statement, run once for each `width` values. One flat list crosses between threads faster than many. */
export interface Step {
  sql: string;
  values: unknown[];
  width: number;
  /** If it gives no row, the request fails with this message. */
  orFail?: string;
}

export type Request =
  | { kind: 'query'; sql: string; values: unknown[] }
  /** Gives all its rows' values in one list. It stops once they hold so much text, or before damage if it has a row. */
  | { kind: 'page'; sql: string; values: unknown[]; maxBytes: number }
  | { kind: 'transaction'; steps: Step[] }
  /** Gives a row if the write-ahead log could be cut to nothing. */
  | { kind: 'empty-log' }
  | { kind: 'close' };

/** For a `SqliteRewrite`. `step` and `verify` give a row once they are done. */
export interface RewriteRequest {
  kind: 'rewrite';
  action: 'begin' | 'step' | 'verify' | 'finish' | 'abandon';
}

export type SqliteConnection = <Row>(request: Request) => Promise<Row[]>;

export function runnerOn(database: Sqlite.Database): (request: Request) => unknown[] {
  const statements = new Map<string, Sqlite.Statement<unknown[], object>>();
  const prepare = (sql: string): Sqlite.Statement<unknown[], object> => {
    const statement = statements.get(sql) ?? database.prepare<unknown[], object>(sql);
    statements.set(sql, statement);
    return statement;
  };
  const query = (sql: string, values: unknown[]): object[] => {
    const statement = prepare(sql);
    if (statement.reader) return statement.all(...values);
    statement.run(...values);
    return [];
  };
  const transaction = database.transaction((steps: Step[]) => {
    for (const { sql, values, width, orFail } of steps)
      for (let at = 0; at < values.length; at += width)
        if (query(sql, values.slice(at, at + width)).length === 0 && orFail) throw new Error(orFail);
  });

  function page(sql: string, values: unknown[], maxBytes: number): unknown[] {
    const all = [];
    let bytes = 0;
    try {
      for (const row of prepare(sql)
        .raw()
        .iterate(...values)) {
        for (const value of row as unknown[]) {
          all.push(value);
          if (typeof value === 'string') bytes += value.length;
        }
        if (bytes >= maxBytes) break;
      }
    } catch (error) {
      if (all.length === 0 || !(error as { code?: string }).code?.startsWith('SQLITE_CORRUPT')) throw error;
    }
    return all;
  }

  function emptyLog(): object[] {
    // The driver would wait for another program's read, and every commit with it.
    const patienceMs = database.pragma('busy_timeout', { simple: true }) as number;
    database.pragma('busy_timeout = 0');
    try {
      return database.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0 ? [{}] : [];
    } finally {
      database.pragma(`busy_timeout = ${patienceMs}`);
    }
  }

  return (request) => {
    if (request.kind === 'query') return query(request.sql, request.values);
    if (request.kind === 'page') return page(request.sql, request.values, request.maxBytes);
    if (request.kind === 'empty-log') return emptyLog();
    if (request.kind === 'transaction') transaction.immediate(request.steps);
    else database.close();
    return [];
  };
}
