import { decodeLeaf } from '@docket/events';
import type { WorkspaceLedger } from '@docket/ledger';
import { topicsOf, type Headline } from './topics';

const LEAVES_PER_READ = 256;
/** All waiters are asked this often while the ledger grows, for what no one event tells, such as a time passing. */
const CHECK_ALL_MS = 1000;

export interface Waiter {
  topics: string[];
  /** `position` is that of the first event that it has not been told of or spared. */
  check(position: number, isConcerned: boolean): void;
}

/** Goes once through each new event of a ledger, and tells only the waiters whom it concerns. */
export class LedgerWatch {
  readonly waiters = new Set<Waiter>();
  /** The first position that it has not gone through. */
  next: number;
  private readonly byTopic = new Map<string, Set<Waiter>>();
  private readonly stopping = new AbortController();
  private checkOfAll: NodeJS.Timeout | undefined;

  /** `onIdle` is called when nobody has been waiting for a while. */
  constructor(
    private readonly ledger: WorkspaceLedger,
    private readonly onIdle: () => void,
  ) {
    this.next = ledger.size;
    // It ends by being aborted.
    this.follow().catch(() => undefined);
  }

  add(waiter: Waiter): void {
    this.waiters.add(waiter);
    for (const topic of waiter.topics)
      this.byTopic.set(topic, (this.byTopic.get(topic) ?? new Set<Waiter>()).add(waiter));
  }

  remove(waiter: Waiter): void {
    if (!this.waiters.delete(waiter)) return;
    for (const topic of waiter.topics) {
      const others = this.byTopic.get(topic);
      if (others?.delete(waiter) && others.size === 0) this.byTopic.delete(topic);
    }
    if (this.waiters.size === 0) this.checkAllSoon();
  }

  /** What this server has committed itself need not be read back. */
  goThrough(events: Headline[]): void {
    for (const event of events) {
      if (event.position !== this.next) continue;
      this.next++;
      if (this.waiters.size === 0) continue;
      for (const topic of topicsOf(event))
        for (const waiter of this.byTopic.get(topic) ?? []) waiter.check(event.position, true);
    }
    this.checkAllSoon();
  }

  stop(): void {
    clearTimeout(this.checkOfAll);
    this.stopping.abort();
  }

  private async follow(): Promise<never> {
    for (;;) {
      await this.ledger.growthPast(this.next, this.stopping.signal);
      const [from, to] = [this.next, Math.min(this.ledger.size, this.next + LEAVES_PER_READ)];
      if (from >= to) continue;
      const leaves = await this.read(from, to).catch(() => []);
      this.goThrough(leaves);
      if (this.next > from) continue;
      // Whom they concern is not known, so each must look for itself.
      this.next = to;
      for (const waiter of this.waiters) waiter.check(from, true);
    }
  }

  private async read(from: number, to: number): Promise<Headline[]> {
    const leaves = await this.ledger.readLeaves(from, to);
    return leaves.map((leaf, index) => decodeLeaf({ position: from + index, leaf }));
  }

  private checkAllSoon(): void {
    this.checkOfAll ??= setTimeout(() => {
      this.checkOfAll = undefined;
      if (this.waiters.size === 0) return this.onIdle();
      for (const waiter of this.waiters) waiter.check(this.next, false);
    }, CHECK_ALL_MS).unref();
  }
}
