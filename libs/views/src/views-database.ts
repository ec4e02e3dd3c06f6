import { rm } from 'node:fs/promises';
import type { StoredEvent } from '@docket/events';
import { changingSchema, connectAndMigrate, type Database } from '@docket/ledger';
import pLimit from 'p-limit';
import type { DataSource } from 'typeorm';
import { PAGE_TASKS, type PageTask } from './apply-page';
import { TABLE_NAMES, VIEWS_SCHEMA } from './migrations';
import { PageThread } from './page-thread';
import { limitCache, Queries } from './queries';

export class ViewsDatabase extends Queries {
  private readonly restores = pLimit(1);
  private readonly thread: PageThread;

  private constructor(
    source: DataSource,
    private readonly database: Database,
  ) {
    super(source);
    this.thread = new PageThread(source.options);
  }

  static async open(database: Database): Promise<ViewsDatabase> {
    const source = await connectAndMigrate(database, VIEWS_SCHEMA).catch(async (error: unknown) => {
      if (
        database.kind !== 'sqlite' ||
        !/SQLITE_(CORRUPT|NOTADB)/.test(String((error as { code?: unknown }).code))
      ) {
        throw error;
      }
      // The file holds nothing that the ledger cannot give again.
      for (const suffix of ['', '-wal', '-shm']) await rm(database.file + suffix, { force: true });
      return connectAndMigrate(database, VIEWS_SCHEMA);
    });
    await limitCache(source);
    const views = new ViewsDatabase(source, database);
    await views.restoreTables();
    return views;
  }

  /** Whether a long page would be applied without holding up the gate. */
  get hasThread(): boolean {
    return this.thread.isReady;
  }

  /** Says whether the cursor was where the page begins, and so has moved. */
  apply(workspace: string, page: StoredEvent[]): Promise<boolean> {
    return this.write('apply', workspace, page);
  }

  /** For events whose content an erasure has changed. */
  async purge(workspace: string, page: StoredEvent[]): Promise<void> {
    await this.write('purge', workspace, page);
  }

  override async close(): Promise<void> {
    await this.withConnection(() => this.thread.close());
    await super.close();
  }

  /** If any table has been dropped, starts all of them afresh, for every workspace. */
  restoreTables(): Promise<void> {
    // One at a time, since each holds a connection while it waits for the other servers.
    const restore = (): Promise<unknown> => changingSchema(this.source, () => this.replaceUnlessWhole());
    return this.restores(async () => void (await this.withConnection(restore)));
  }

  /** Runs `compact` on the tables while nothing else uses SQLite's file, so that what was deleted is gone. */
  compact(compact: (database: Database, tables: string[]) => Promise<void>): Promise<void> {
    return this.withConnection(() => compact(this.database, TABLE_NAMES));
  }

  private write(task: PageTask, workspace: string, page: StoredEvent[]): Promise<boolean> {
    if (this.thread.wants(page)) return this.withConnection(() => this.thread.run(task, workspace, page));
    return this.transaction((manager) => PAGE_TASKS[task](manager, workspace, page));
  }

  private async replaceUnlessWhole(): Promise<void> {
    const runner = this.source.createQueryRunner();
    try {
      let isWhole = true;
      for (const name of TABLE_NAMES) isWhole &&= await runner.hasTable(name);
      if (isWhole) return;
      for (const name of [VIEWS_SCHEMA.migrationsTable, ...TABLE_NAMES])
        await runner.query(`DROP TABLE IF EXISTS ${name}`);
      await this.source.runMigrations();
    } finally {
      await runner.release();
    }
  }
}
