import { Refusal } from '@docket/events';

export interface ShareRules {
  slots: number;
  /** How many slots one party may hold. */
  share: number;
  /** Without it, a task waits for as long as it takes. */
  patienceMs?: number;
}

/** Shares a few connections among parties, which are served in rotation however much each has waiting. */
export class Shares {
  private free: number;
  private readonly running = new Map<string, number>();
  /** The party that is served next comes first. */
  private readonly waiting = new Map<string, Set<() => void>>();

  constructor(private readonly rules: ShareRules) {
    this.free = rules.slots;
  }

  async run<T>(party: string, task: () => Promise<T>): Promise<T> {
    if (this.waiting.has(party) || !this.hasRoomFor(party)) await this.awaitSlot(party);
    else this.take(party, 1);
    try {
      return await task();
    } finally {
      // SQLite never really waits, so without a pause no other request could even arrive.
      if (this.waiting.size > 0) setImmediate(() => this.passOn(party));
      else this.take(party, -1);
    }
  }

  private awaitSlot(party: string): Promise<void> {
    const queue = this.waiting.get(party) ?? new Set();
    this.waiting.set(party, queue);
    const { patienceMs } = this.rules;
    return new Promise((resolve, reject) => {
      const start = (): void => {
        clearTimeout(timer);
        resolve();
      };
      const giveUp = (): void => {
        queue.delete(start);
        if (queue.size === 0) this.waiting.delete(party);
        reject(new Refusal('UNAVAILABLE', 'The views are busy, or their database is silent. Retry shortly.'));
      };
      const timer = patienceMs === undefined ? undefined : setTimeout(giveUp, patienceMs);
      queue.add(start);
    });
  }

  private passOn(finished: string): void {
    this.take(finished, -1);
    for (const [party, queue] of this.waiting) {
      const [start] = queue;
      if (!start || !this.hasRoomFor(party)) continue;
      queue.delete(start);
      this.waiting.delete(party);
      if (queue.size > 0) this.waiting.set(party, queue);
      this.take(party, 1);
      return start();
    }
  }

  private hasRoomFor(party: string): boolean {
    return this.free > 0 && (this.running.get(party) ?? 0) < this.rules.share;
  }

  private take(party: string, slots: number): void {
    this.free -= slots;
    this.running.set(party, (this.running.get(party) ?? 0) + slots);
  }
}
