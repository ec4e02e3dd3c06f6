import type { Pool } from 'pg';
import type { ErasureStore, LedgerReader, LedgerWriter, WorkspaceStore } from '../store';
import { postgresErasures } from './postgres-erasures';
import { partOf } from './postgres-pool';
import { PostgresReader } from './postgres-reader';
import { PostgresWriter } from './postgres-writer';
import type { Watcher, WatchListener } from './watcher';

/** Apart, so that no amount of reading can keep a halt waiting for a connection. */
export type Pools = Record<'readers' | 'priority' | 'writers' | 'erasers', Pool>;

export class PostgresWorkspace extends PostgresReader implements WorkspaceStore {
  readonly erasures: ErasureStore;
  readonly priority: LedgerReader;
  /** The last leaf that one of this server's own commits has shown to be safe. */
  private durableLeaf: string | undefined;

  constructor(
    name: string,
    private readonly pools: Pools,
    private readonly watcher: Watcher,
  ) {
    super(name, partOf(pools.readers));
    this.priority = new PostgresReader(name, pools.priority);
    this.erasures = postgresErasures(name, this.query, pools.erasers);
  }

  async write(work: (writer: LedgerWriter) => Promise<void>): Promise<void> {
    const { writers, priority } = this.pools;
    const client = await writers.connect();
    const writer = await PostgresWriter.lock(this.name, client, priority, this.durableLeaf).catch(
      (error: unknown) => {
        client.release(true);
        throw error;
      },
    );
    writer.isWanted = () => writers.waitingCount > 0;
    let isSound = false;
    try {
      await work(writer);
      isSound = true;
    } finally {
      this.durableLeaf = writer.durableLeaf;
      await writer.unlock(isSound);
    }
  }

  watch(listener: WatchListener): () => void {
    return this.watcher.listen(this.name, listener);
  }

  async saveCheckpoint(size: number, note: string): Promise<void> {
    const sql = `
      INSERT INTO ledger_checkpoints AS kept
      SELECT workspace, position + 1, $3 FROM ledger_events WHERE workspace = $1 AND position = $2
      ON CONFLICT (workspace) DO UPDATE SET size = excluded.size, note = excluded.note WHERE excluded.size > kept.size`;
    await this.query(sql, size - 1, note);
  }
}
