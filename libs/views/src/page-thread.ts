import type { StoredEvent } from '@docket/events';
import { Piscina } from 'piscina';
import type { DataSourceOptions } from 'typeorm';
import type { PageTask } from './apply-page';

/** By column, which crosses between threads faster than an object for each event. No view needs the salts. */
interface Page {
  task: PageTask;
  workspace: string;
  positions: number[];
  leaves: string[];
  contents: StoredEvent['content'][];
  erasures: StoredEvent['erasure'][];
}

export type PageRequest = 'open' | 'close' | Page;

/** A shorter page takes less time to apply than to send. */
const LONG_PAGE_EVENTS = 64;
/** In long pages. Starting the thread costs about as much as applying so many. */
const WORTH_STARTING_EVENTS = 10_000;
/** Indexing so much content costs about as much as one more event. */
const EVENT_CHARACTERS = 256;
const IDLE_MS = 60_000;
const YOUNG_HEAP_MB = 12;

/** Takes the views' writing off the gate's thread, for as long as a ledger is busy or being rebuilt. */
export class PageThread {
  private readonly workerData: unknown;
  private readonly idle = setTimeout(() => void this.stop(), IDLE_MS).unref();
  private pool: Piscina<PageRequest, boolean> | undefined;
  private seenEvents = 0;
  isReady = false;

  constructor(options: DataSourceOptions) {
    // Through JSON, since functions cannot cross.
    this.workerData = JSON.parse(JSON.stringify({ ...options, entities: [], migrations: [], poolSize: 1 }));
  }

  /** Whether to give it this page. Until it has started, and if it cannot, the caller applies its own. */
  wants(page: StoredEvent[]): boolean {
    const length = page.reduce((sum, { content = '' }) => sum + 1 + content.length / EVENT_CHARACTERS, 0);
    if (length < LONG_PAGE_EVENTS) return false;
    this.idle.refresh();
    if (!this.pool && (this.seenEvents += length) >= WORTH_STARTING_EVENTS) this.open();
    return this.isReady;
  }

  async run(task: PageTask, workspace: string, events: StoredEvent[]): Promise<boolean> {
    const page = {
      task,
      workspace,
      positions: events.map(({ position }) => position),
      leaves: events.map(({ leaf }) => leaf),
      contents: events.map(({ content }) => content),
      erasures: events.map(({ erasure }) => erasure),
    };
    return (await this.pool?.run(page)) ?? false;
  }

  async close(): Promise<void> {
    clearTimeout(this.idle);
    await this.stop();
  }

  private open(): void {
    const pool = (this.pool = new Piscina<PageRequest, boolean>({
      filename: require.resolve('./page-worker'),
      workerData: this.workerData,
      minThreads: 1,
      maxThreads: 1,
      // Between pages the thread must go on hearing its database.
      atomics: 'disabled',
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
      recordTiming: false,
    }));
    pool.on('error', () => void this.stop());
    pool.run('open').then(
      () => (this.isReady = this.pool === pool),
      () => this.stop(),
    );
  }

  private async stop(): Promise<void> {
    const { pool } = this;
    [this.pool, this.seenEvents, this.isReady] = [undefined, 0, false];
    await pool?.run('close').catch(() => undefined);
    await pool?.destroy();
  }
}
