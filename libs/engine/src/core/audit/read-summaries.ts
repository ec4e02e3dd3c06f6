import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { DataOf, ReadFilter } from '@docket/events';
import { Settings } from '../config/settings';
import type { Caller } from '../workspaces/caller';
import type { Workspace } from '../workspaces/workspaces';
import { dataRead, logRead, type HeldFilter } from './record-read';

/** Of one summary. A filter that does not fit is left out whole, since an erasure would not know half a name. */
const MAX_FILTERS = 200;
const MAX_FILTER_CHARACTERS = 32_768;
/** A database that is away must not keep the server from stopping. */
const LAST_WRITE_MS = 3000;

/** One person's reads that are not yet in the ledger. */
class Pending {
  readonly counts = new Map<string, number>();
  readonly filters = new Map<string, HeldFilter>();
  timer: NodeJS.Timeout | undefined;
  private withheld = 0;
  private characters = 0;
  private sinceMs = Infinity;
  private untilMs = -Infinity;

  constructor(
    readonly workspace: Workspace,
    readonly reader: string,
  ) {}

  count(query: string, atMs: number, times = 1): void {
    this.counts.set(query, (this.counts.get(query) ?? 0) + times);
    this.sinceMs = Math.min(this.sinceMs, atMs);
    this.untilMs = Math.max(this.untilMs, atMs);
  }

  keep(filter: HeldFilter): void {
    const key = JSON.stringify([filter.query, filter.where]);
    const kept = this.filters.get(key);
    if (kept) kept.size = Math.max(kept.size, filter.size);
    else if (this.filters.size >= MAX_FILTERS || this.characters + key.length > MAX_FILTER_CHARACTERS)
      this.withheld++;
    else {
      this.filters.set(key, filter);
      this.characters += key.length;
    }
  }

  absorb(other: Pending): void {
    for (const [query, times] of other.counts) this.count(query, other.sinceMs, times);
    for (const filter of other.filters.values()) this.keep(filter);
    this.untilMs = Math.max(this.untilMs, other.untilMs);
    this.withheld += other.withheld;
  }

  get data(): DataOf<'DataRead'> {
    const summary = {
      since: new Date(this.sinceMs).toISOString(),
      until: new Date(this.untilMs).toISOString(),
      queries: [...this.counts].map(([name, count]) => ({ name, count })),
    };
    return { summary, withheld: this.withheld };
  }
}

/**
 * Sums up each person's reads in memory, and records them a minute after the first. That minute is a timer's, so no
 * wrong clock shortens it or holds it open.
 */
@Injectable()
export class ReadSummaries implements OnApplicationShutdown {
  private readonly pending = new Map<string, Pending>();
  private readonly writing = new Map<Pending, Promise<void>>();
  private isStopping = false;

  constructor(private readonly settings: Settings) {}

  note({ workspace, principal, size }: Caller, query: string, where?: ReadFilter['where']): void {
    const pending = this.pendingOf(workspace, principal.id);
    pending.count(query, this.settings.nowMs());
    if (where) pending.keep({ query, where, size });
    if (this.isStopping) this.close(pending);
  }

  async onApplicationShutdown(): Promise<void> {
    this.isStopping = true;
    for (const pending of this.pending.values()) this.close(pending);
    let timer: NodeJS.Timeout | undefined;
    await Promise.race([
      Promise.all(this.writing.values()),
      new Promise((resolve) => (timer = setTimeout(resolve, LAST_WRITE_MS))),
    ]);
    clearTimeout(timer);
    for (const pending of this.writing.keys()) this.logInstead(pending);
    this.writing.clear();
  }

  private pendingOf(workspace: Workspace, reader: string): Pending {
    const key = keyOf({ workspace, reader });
    const open = this.pending.get(key);
    if (open) return open;
    const pending = new Pending(workspace, reader);
    const waitMs = this.settings.limits.readSummarySeconds * 1000;
    pending.timer = setTimeout(() => this.close(pending), waitMs).unref();
    this.pending.set(key, pending);
    return pending;
  }

  private close(pending: Pending): void {
    clearTimeout(pending.timer);
    this.pending.delete(keyOf(pending));
    if (pending.workspace.ledger.fault) return this.logInstead(pending);
    const written = this.write(pending).then(
      () => void this.writing.delete(pending),
      () => void (this.writing.delete(pending) && this.retry(pending)),
    );
    this.writing.set(pending, written);
  }

  private async write({ workspace, reader, data, filters }: Pending): Promise<void> {
    // As the server's own write, so that it takes nothing from its reader's share of the queue.
    await workspace.ledger.submit({
      run: (batch) => void batch.record(reader, dataRead(batch.state, data, [...filters.values()])),
    });
  }

  /** The outcome of a failed write is unknown, and reads that are counted twice are better than reads that are lost. */
  private retry(failed: Pending): void {
    const { workspace, reader } = failed;
    if (this.isStopping || workspace.ledger.fault) this.logInstead(failed);
    else this.pendingOf(workspace, reader).absorb(failed);
  }

  private logInstead({ workspace, reader, data }: Pending): void {
    logRead(workspace, reader, data);
  }
}

function keyOf({ workspace, reader }: Pick<Pending, 'workspace' | 'reader'>): string {
  return `${workspace.name}/${reader}`;
}
