import { rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import Sqlite from 'better-sqlite3';
import pLimit from 'p-limit';
import type { LedgerStore, WorkspaceStore } from '../store';
import { copyPathOf, INTERRUPTED } from './sqlite-rewrite';
import { runnerOn, type RewriteRequest, type SqliteConnection } from './sqlite-runner';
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

/** An erasure in another workspace sends a rewrite back to its start. */
const REWRITE_TRIES = 3;
/** So many steps of a rewrite are flushed at once, lest a commit's own flush wait behind them all. */
const STEPS_PER_FLUSH = 25;

const SELECT_TIPS = `
  SELECT workspace, (
    SELECT position || substr(leaf, 1, 200) FROM ledger_events
    WHERE workspace = first.workspace ORDER BY position DESC LIMIT 1) AS mark
  FROM ledger_events first WHERE position = 0`;

interface Prober {
  database: Sqlite.Database;
  run: ReturnType<typeof runnerOn>;
}

export class SqliteStore implements LedgerStore {
  private readonly thread: SqliteThread;
  /** On this thread, for probes of an index. They take less time than a message, and must not wait for a commit. */
  private prober: Prober | undefined;
  /** While a rewrite takes the file's place. */
  private swapping: Promise<unknown> | undefined;
  private isClosed = false;
  private readonly oneRewrite = pLimit(1);
  private readonly watcher = new Watcher((known) => this.readTips(known));

  constructor(private readonly file: string) {
    this.prober = this.openProber();
    // What a crash left of a rewrite holds content, which no erasure would find.
    rmSync(copyPathOf(file), { force: true });
    this.thread = new SqliteThread(file, PRAGMAS);
  }

  async workspaceNames(): Promise<string[]> {
    const sql = 'SELECT workspace FROM ledger_events WHERE position = 0 ORDER BY workspace';
    const rows = await this.thread.ask<{ workspace: string }>({ kind: 'query', sql, values: [] });
    return rows.map(({ workspace }) => workspace);
  }

  workspace(name: string): WorkspaceStore {
    return new SqliteWorkspace(name, this.thread.ask, this.probe, this.watcher, (pace) =>
      this.oneRewrite(() => this.shrink(pace)),
    );
  }

  close(): Promise<void> {
    // First, since only the last connection clears the write-ahead log, and only if it may write.
    this.isClosed = true;
    this.closeProber();
    return this.thread.close();
  }

  private readonly probe: SqliteConnection = async (request) => {
    while (this.swapping) await this.swapping;
    if (this.isClosed) throw new Error('the database is closed');
    return (this.prober ??= this.openProber()).run(request) as never[];
  };

  private openProber(): Prober {
    const database = new Sqlite(this.file, { readonly: true });
    return { database, run: runnerOn(database) };
  }

  private closeProber(): void {
    this.prober?.database.close();
    this.prober = undefined;
  }

  private async shrink(pace: () => Promise<void>): Promise<void> {
    for (let tries = 1; ; tries++) {
      try {
        return await this.rewrite(pace);
      } catch (error) {
        await this.askRewrite('abandon');
        if ((error as Error).message !== INTERRUPTED || tries === REWRITE_TRIES) throw error;
      }
    }
  }

  private async rewrite(pace: () => Promise<void>): Promise<void> {
    await this.askRewrite('begin');
    const copy = await open(copyPathOf(this.file), 'r+');
    try {
      for (let steps = 1; !(await this.askRewrite('step')); steps++) {
        if (steps % STEPS_PER_FLUSH === 0) await copy.datasync();
        await pace();
      }
      while (!(await this.askRewrite('verify'))) await pace();
      await copy.datasync();
    } finally {
      // Before the file is the ledger, since closing a file drops the whole process's locks on it.
      await copy.close();
    }
    while (!(await this.askRewrite('step')));
    this.closeProber();
    const finishing = this.askRewrite('finish');
    this.swapping = finishing.catch(() => undefined).then(() => (this.swapping = undefined));
    await finishing;
  }

  private async askRewrite(action: RewriteRequest['action']): Promise<boolean> {
    return (await this.thread.ask({ kind: 'rewrite', action })).length > 0;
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
