import Sqlite from 'better-sqlite3';
import type { LedgerStore, WorkspaceStore } from '../store';
import { runnerOn, type SqliteConnection } from './sqlite-runner';
import { SqliteThread } from './sqlite-thread';
import { SqliteWorkspace } from './sqlite-workspace';
import { Watcher, type ReadTips } from './watcher';

const PRAGMAS = [
  'journal_mode = WAL',
  // The default in WAL mode syncs only now and then, and macOS needs asking twice.
  'synchronous = FULL',
  'fullfsync = ON',
  // Request keys land on random pages. A longer log copies each of them back less often.
  'wal_autocheckpoint = 8000',
  // Most commits walk the whole cache, and the system keeps the pages anyway.
  'cache_size = -2000',
  // Pages that are set free may hold content, which a later erasure could not find.
  'secure_delete = ON',
];

const SELECT_TIPS = `
  SELECT workspace, (
    SELECT position || substr(leaf, 1, 200) FROM ledger_events
    WHERE workspace = first.workspace ORDER BY position DESC LIMIT 1) AS mark
  FROM ledger_events first WHERE position = 0`;

export class SqliteStore implements LedgerStore {
  private readonly thread: SqliteThread;
  /** On this thread, for probes of an index. They take less time than a message, and must not wait for a commit. */
  private readonly prober: Sqlite.Database;
  private readonly probe: SqliteConnection;
  private readonly watcher = new Watcher((known) => this.readTips(known));

  constructor(file: string) {
    this.prober = new Sqlite(file, { readonly: true });
    const run = runnerOn(this.prober);
    this.probe = (request) => new Promise((resolve) => resolve(run(request) as never[]));
    this.thread = new SqliteThread(file, PRAGMAS);
  }

  async workspaceNames(): Promise<string[]> {
    const sql = 'SELECT workspace FROM ledger_events WHERE position = 0 ORDER BY workspace';
    const rows = await this.thread.ask<{ workspace: string }>({ kind: 'query', sql, values: [] });
    return rows.map(({ workspace }) => workspace);
  }

  workspace(name: string): WorkspaceStore {
    return new SqliteWorkspace(name, this.thread.ask, this.probe, this.watcher);
  }

  close(): Promise<void> {
    // First, since only the last connection clears the write-ahead log, and only if it may write.
    this.prober.close();
    return this.thread.close();
  }

  /** No other server has the file, but another program may change it. */
  private async readTips(known: string): ReturnType<ReadTips> {
    const query = <Row extends object>(sql: string): Promise<Row[]> =>
      this.probe({ kind: 'query', sql, values: [] });
    const version = JSON.stringify(await query('PRAGMA data_version'));
    if (version === known) return { version };
    const rows = await query<{ workspace: string; mark: string }>(SELECT_TIPS);
    return { version, tips: rows.map(({ workspace, mark }) => [workspace, mark]) };
  }
}
