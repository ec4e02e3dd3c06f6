import type { Pool } from 'pg';
import type { LedgerStore, WorkspaceStore } from '../store';
import { endFrozenBlockers } from './postgres-locks';
import { openPool } from './postgres-pool';
import { PostgresWorkspace, type Pools } from './postgres-workspace';
import { Watcher, type ReadTips } from './watcher';

const PRIORITY_CONNECTIONS = 4;
const MAX_ERASER_CONNECTIONS = 20;
const IDLE_WRITER_MS = 5000;
/** For when the server that waits has another role, and so cannot end a frozen one's connection. */
const SILENT_WRITER_MS = 8000;

const SET_UP_WRITER = `
  SET default_transaction_isolation = 'read committed';
  SELECT set_config(name, '${SILENT_WRITER_MS}', false) FROM pg_settings
  WHERE name IN ('idle_session_timeout', 'idle_in_transaction_session_timeout')`;
/** A named statement must keep to its index, though it was planned while the table was small. */
const PREFER_INDEXES = 'SET enable_seqscan = off; SET jit = off';

/** While no transaction has ended, the database's snapshot stays as it was, and no table is read. */
const SELECT_TIPS = {
  name: 'docket_tips',
  text: `
    SELECT version, CASE WHEN version <> $1 THEN (
      SELECT coalesce(json_agg(ARRAY[workspace, (
        SELECT position || ' ' || hashtextextended(leaf, 0) FROM ledger_events
        WHERE workspace = first.workspace ORDER BY position DESC LIMIT 1)]), '[]')
      FROM ledger_events first WHERE position = 0) END AS tips
    FROM CAST(txid_current_snapshot() AS text) version`,
};

export class PostgresStore implements LedgerStore {
  private readonly pools: Pools & { watchers: Pool };
  private readonly watcher: Watcher;
  private readonly stopEndingBlockers: () => void;

  private constructor(url: string) {
    const watchers = openPool(url, { max: 2 }, PREFER_INDEXES);
    this.pools = {
      readers: openPool(url, {}, PREFER_INDEXES),
      priority: openPool(url, { max: PRIORITY_CONNECTIONS }, PREFER_INDEXES),
      writers: openPool(
        url,
        { pipeline: true, idleTimeoutMillis: IDLE_WRITER_MS },
        `${PREFER_INDEXES}; ${SET_UP_WRITER}`,
      ),
      erasers: openPool(url, { pipeline: true, query_timeout: 0, max: MAX_ERASER_CONNECTIONS }),
      watchers,
    };
    this.watcher = new Watcher(async (known) => {
      const { rows } = await watchers.query<Awaited<ReturnType<ReadTips>>>(SELECT_TIPS, [known]);
      return rows[0] ?? { version: known };
    });
    this.stopEndingBlockers = endFrozenBlockers((text) => watchers.query({ name: 'docket_blockers', text }));
  }

  static async connect(url: string): Promise<PostgresStore> {
    const store = new PostgresStore(url);
    try {
      await store.checkSettings();
    } catch (error) {
      await store.close();
      throw error;
    }
    return store;
  }

  async workspaceNames(): Promise<string[]> {
    const sql = 'SELECT workspace FROM ledger_events WHERE position = 0 ORDER BY workspace';
    return (await this.pools.readers.query<{ workspace: string }>(sql)).rows.map(
      ({ workspace }) => workspace,
    );
  }

  workspace(name: string): WorkspaceStore {
    return new PostgresWorkspace(name, this.pools, this.watcher);
  }

  async close(): Promise<void> {
    this.stopEndingBlockers();
    await Promise.all(Object.values(this.pools).map((pool) => pool.end()));
  }

  private async checkSettings(): Promise<void> {
    const sql = "SELECT current_setting('fsync') AS fsync, current_setting('server_encoding') AS encoding";
    const [settings] = (await this.pools.readers.query<{ fsync: string; encoding: string }>(sql)).rows;
    if (settings?.fsync !== 'on') {
      throw new Error('PostgreSQL runs with fsync off, so it could lose what Docket has acknowledged.');
    }
    // SQL_ASCII stores bytes as they come, which serves as well.
    if (settings.encoding !== 'UTF8' && settings.encoding !== 'SQL_ASCII') {
      throw new Error(`The database's encoding is ${settings.encoding}; Docket needs UTF8.`);
    }
  }
}
