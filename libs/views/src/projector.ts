import { createHash } from 'node:crypto';
import { setImmediate as yieldToOthers, setTimeout as sleep } from 'node:timers/promises';
import { Refusal, UnreadableEventError, type StoredEvent } from '@docket/events';
import type { WorkspaceLedger } from '@docket/ledger';
import { hashLeaf } from '@docket/proof';
import pLimit from 'p-limit';
import { MoreThanOrEqual, type EntityManager } from 'typeorm';
import { positionsBetween, type PlacedRow } from './table';
import { cursors, VIEWS, type CursorRow } from './views';
import type { ViewsDatabase } from './views-database';

const STEP_EVENTS = 512;
const THREAD_STEP_EVENTS = 2048;
/** Lets events gather, since a step costs much the same for one as for hundreds. A query does not wait for it. */
const GATHER_MS = 100;
const PURGE_EVENTS = 128;
const RETRY_MS = 1000;
const QUERY_WAIT_MS = 5000;

type Cursor = Omit<CursorRow, 'workspace'>;
const START: Cursor = { size: 0, last_leaf_hash: '' };

/** Keeps one workspace's views up with its stored ledger. Several servers may do so at once. */
export class Projector {
  /** How many events the views were last seen to hold. */
  size = 0;
  /** Whether the last step failed. The observer has the cause. */
  isFailing = false;
  private readonly stopping = new AbortController();
  private readonly following: Promise<void>;
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly workspace: string,
    private readonly ledger: WorkspaceLedger,
    private readonly database: ViewsDatabase,
    private readonly onFailure: (error: unknown) => void,
  ) {
    this.following = this.follow();
  }

  /** Waits, briefly, until the views hold the first `size` events. */
  async reach(size: number): Promise<void> {
    const giveUpAtMs = performance.now() + QUERY_WAIT_MS;
    try {
      // At least one step, since another server may have begun a rebuild.
      do await this.step(size);
      while (this.size < size && performance.now() < giveUpAtMs);
    } catch {
      throw new Refusal(
        'UNAVAILABLE',
        'The views have failed; see the health report. A rebuild may mend them.',
      );
    }
    if (this.size < size) {
      throw new Refusal(
        'UNAVAILABLE',
        `The views are ${size - this.size} events behind the ledger. Retry shortly.`,
      );
    }
  }

  /** Projects the whole ledger again, and says whether the rows came out as they were. */
  async rebuild(): Promise<{ events: number; identical: boolean; digest: string }> {
    const { size } = this.ledger;
    await this.reach(size).catch(() => undefined);
    const before = await this.digest(size).catch(() => undefined);
    await this.database.restoreTables();
    // Each step replaces the rows of its range, so no long delete ever holds up the gate.
    await this.oneAtATime(() => this.database.transaction((manager) => this.startOver(manager)));
    while (this.size < Math.min(size, this.ledger.size) && !this.stopping.signal.aborted)
      await this.step(size);
    const digest = await this.digest(size);
    return { events: size, identical: digest === before, digest };
  }

  /** Makes again whatever the rows took from the content at these positions, once an erasure has changed it. */
  async purge(positions: number[], progress?: (share: number) => void): Promise<void> {
    const { workspace, database, ledger } = this;
    for (let at = 0; at < positions.length; at += PURGE_EVENTS) {
      progress?.(at / positions.length);
      await this.oneAtATime(async () => {
        await database.purge(workspace, await ledger.history.readAt(positions.slice(at, at + PURGE_EVENTS)));
        await yieldToOthers();
      });
    }
  }

  async close(): Promise<void> {
    this.stopping.abort();
    await this.following;
    await this.oneAtATime(() => undefined);
  }

  private async follow(): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      try {
        await this.step(this.ledger.size);
        if (this.ledger.size - this.size >= STEP_EVENTS) continue;
        await this.ledger.growthPast(Math.min(this.size, this.ledger.size), signal);
        await sleep(GATHER_MS, undefined, { signal });
      } catch {
        await sleep(RETRY_MS, undefined, { signal }).catch(() => undefined);
      }
    }
  }

  private step(target: number): Promise<void> {
    return this.oneAtATime(async () => {
      try {
        await this.projectNext(Math.min(target, this.ledger.size));
        this.isFailing = false;
      } catch (error) {
        if (!this.isFailing) this.onFailure(error);
        this.isFailing = true;
        throw error;
      }
      await yieldToOthers();
    });
  }

  private async projectNext(target: number): Promise<void> {
    const { workspace, database } = this;
    const cursor = await database.read((manager) => manager.findOneBy(cursors, { workspace }));
    const page = cursor && (await this.pageAfter(cursor, target));
    if (!cursor || !page) return database.transaction((manager) => this.startOver(manager));
    this.size = cursor.size;
    if (page.length > 0 && (await database.apply(workspace, page))) this.size = cursor.size + page.length;
  }

  /** Undefined if the views were made from another ledger. One read, since each waits behind the gate. */
  private async pageAfter(
    { size, last_leaf_hash }: Cursor,
    target: number,
  ): Promise<StoredEvent[] | undefined> {
    const { history } = this.ledger;
    const to = Math.min(target, size + (this.database.hasThread ? THREAD_STEP_EVENTS : STEP_EVENTS));
    if (size > 0) {
      const [last, ...page] = await history.page(size - 1, Math.max(size, to));
      if (!last || hashLeaf(last.leaf).toString('hex') !== last_leaf_hash) return undefined;
      // Otherwise a large event may have filled the page alone.
      if (page.length > 0) return page;
    }
    if (size >= to) return [];
    const page = await history.page(size, to);
    if (page.length === 0) throw new UnreadableEventError(size, 'is missing');
    return page;
  }

  private async startOver(manager: EntityManager): Promise<void> {
    const { workspace } = this;
    await manager.upsert(cursors, { workspace, ...START }, ['workspace']);
    const beyond = { workspace, position: MoreThanOrEqual(this.ledger.size) };
    for (const { table } of VIEWS) await manager.delete(table, beyond);
    this.size = 0;
  }

  private async digest(size: number): Promise<string> {
    const hash = createHash('sha256');
    for (let from = 0; from < size; from += STEP_EVENTS) {
      const where = {
        workspace: this.workspace,
        position: positionsBetween(from, Math.min(size, from + STEP_EVENTS) - 1),
      };
      for (const view of VIEWS) {
        const rows = await this.database.read((manager) => manager.findBy(view.table, where));
        const then = rows.flatMap((row): PlacedRow | [] => (view.asOf ? view.asOf(row, size) : row) ?? []);
        for (const text of then.map((row) => JSON.stringify(row)).sort()) hash.update(text);
      }
      await yieldToOthers();
    }
    return hash.digest('hex');
  }
}
