import {
  closeSync,
  fsyncSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statfsSync,
  statSync,
} from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import { TableCopy } from './sqlite-table-copy';

/** How long one step keeps commits waiting. */
const STEP_MS = 4;
/** Left free beside the copy, so that the gate never finds the disk full because of it. */
const SPARE_BYTES = 64 * 1024 * 1024;

export const INTERRUPTED = 'an erasure came in between';

/** The rewrite's file, until it takes the ledger's place. */
export function copyPathOf(file: string): string {
  return `${realpathSync(file)}.new`;
}

/**
 * Copies the ledger's file without the zeros that erasures have left, in short steps between the commits of the
 * connection that writes it. VACUUM would stop the gate, and would keep the zeros.
 */
export class SqliteRewrite {
  private readonly path: string;
  private readonly tables: TableCopy[] = [];
  private isInterrupted = false;

  constructor(private readonly database: Sqlite.Database) {
    this.path = copyPathOf(database.name);
  }

  begin(): void {
    const { database, path } = this;
    const { size, mode } = statSync(database.name);
    const { bavail, bsize } = statfsSync(dirname(path));
    if (bavail * bsize < size + SPARE_BYTES)
      throw new Error(`the disk needs ${Math.ceil((size + SPARE_BYTES) / 1e6)} MB free for a copy of it`);
    rmSync(path, { force: true });
    closeSync(openSync(path, 'wx', mode));
    this.define("type <> 'trigger'");
    database.prepare('ATTACH ? AS copy').run(path);
    // A copy that fails is thrown away, so it needs no journal on disk.
    for (const pragma of [
      'journal_mode = MEMORY',
      'synchronous = OFF',
      'secure_delete = ON',
      'cache_size = -2000',
      'locking_mode = EXCLUSIVE',
    ])
      database.pragma(`copy.${pragma}`);
    database.pragma('temp_store = MEMORY');
    database.function('interrupt_rewrite', () => void (this.isInterrupted = true));
    const tables = database.pragma('main.table_list') as { name: string; wr: number }[];
    for (const { name, wr } of tables)
      if (!name.startsWith('sqlite_')) this.tables.push(new TableCopy(database, name, wr === 1));
  }

  /** Gives whether the copy is now level with the ledger. */
  step(untilMs: number = performance.now() + STEP_MS): boolean {
    if (this.isInterrupted) throw new Error(INTERRUPTED);
    return this.database.transaction(() =>
      this.tables.every((table) => {
        while (!table.advance()) if (performance.now() >= untilMs) return false;
        return true;
      }),
    )();
  }

  /** Counts the rows of one more table in both files. Gives whether all have been counted. */
  verify(): boolean {
    if (!this.step()) return false;
    this.tables.find((table) => !table.isVerified)?.verify();
    return this.tables.every((table) => table.isVerified);
  }

  /** Puts the copy in the ledger's place, by one rename. The connection is then of no use, even if this fails. */
  finish(): void {
    const { database, path } = this;
    this.step(Infinity);
    this.detach();
    this.define("type = 'trigger'");
    sync(path, 'r+');
    // Only the file's one connection can leave WAL mode. No log is then left that could be taken for the copy's.
    database.pragma('busy_timeout = 0');
    try {
      if (database.pragma('main.journal_mode = DELETE', { simple: true }) !== 'delete')
        throw new Error('still in WAL mode');
      database.exec('BEGIN EXCLUSIVE');
    } catch (cause) {
      throw new Error('another program has it open', { cause });
    }
    // Windows renames over no open file.
    if (process.platform === 'win32') database.close();
    renameSync(path, realpathSync(database.name));
    if (process.platform !== 'win32') sync(dirname(path), 'r');
  }

  abandon(): void {
    if (this.database.open && !this.database.inTransaction) this.detach();
    rmSync(this.path, { force: true });
  }

  private detach(): void {
    const { database } = this;
    const sql = "SELECT type, name FROM temp.sqlite_schema WHERE type <> 'index' ORDER BY type DESC";
    for (const { type, name } of database.prepare<[], { type: string; name: string }>(sql).all())
      database.exec(`DROP ${type} temp."${name}"`);
    if ((database.pragma('database_list') as { name: string }[]).some(({ name }) => name === 'copy'))
      database.exec('DETACH copy');
  }

  /** By a connection of its own, since the stored statements name no schema. */
  private define(where: string): void {
    const sql = `SELECT sql FROM main.sqlite_schema WHERE ${where} AND name NOT LIKE 'sqlite%' ORDER BY type <> 'table'`;
    const copy = new Sqlite(this.path, { fileMustExist: true });
    try {
      copy.pragma('journal_mode = MEMORY');
      copy.pragma('synchronous = OFF');
      for (const statement of this.database.prepare<[], string>(sql).pluck().all()) copy.exec(statement);
    } finally {
      copy.close();
    }
  }
}

function sync(path: string, flags: string): void {
  const descriptor = openSync(path, flags);
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
