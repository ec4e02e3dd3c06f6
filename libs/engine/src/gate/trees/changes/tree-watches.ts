import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { WorkspaceLedger } from '@docket/ledger';
import { TOPICS } from '../../../core/reading/topics';
import { Waits } from '../../../core/reading/waits';

/** Readers are woken together and at most this often, since the gate's commits make way for each round of reads. */
const MIN_REST_MS = 20;
/** After a round, they rest this many times as long as it took. */
const REST_PER_WORK = 4;
const MAX_REST_MS = 1000;
/** For what no event tells, such as a grant that expires. */
const CHECK_EVERY_MS = 1000;
/** A tree's journal is kept this long after its last reader, who may be between two polls. */
const LINGER_MS = 60_000;

interface Sleeper {
  tree: string;
  isDue(): boolean;
  end(isWoken: boolean): void;
}

/** The readers who wait for the trees of one ledger to change. */
export class TreeWatch {
  private readonly sleepers = new Set<Sleeper>();
  private readonly usedAtMs = new Map<string, number>();
  private readonly stopListening: () => void;
  private readonly ticker = setInterval(() => this.tick(), CHECK_EVERY_MS).unref();
  private round: NodeJS.Timeout | undefined;
  private lastRoundMs = -Infinity;
  private workedMs = 0;

  constructor(
    private readonly ledger: WorkspaceLedger,
    private readonly waits: Waits,
    private readonly onIdle: () => void,
  ) {
    this.stopListening = waits.listen(ledger, [TOPICS.event('', '')], () => this.wakeSoon());
  }

  /** Keeps the tree's journal for a while, and counts the work of a read toward the next rest. */
  noteRead(tree: string, workedMs: number): void {
    this.usedAtMs.set(tree, performance.now());
    this.workedMs += workedMs;
  }

  /** `isDue` is asked often, so it must be cheap. Gives false if the wait ran out or was given up. */
  until(tree: string, isDue: () => boolean, waitMs: number, signal?: AbortSignal): Promise<boolean> {
    if (waitMs <= 0 || signal?.aborted || !this.waits.mayWait) return Promise.resolve(false);
    return new Promise((resolve) => {
      const end = (isWoken: boolean): void => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', giveUp);
        this.sleepers.delete(sleeper);
        resolve(isWoken);
      };
      const giveUp = (): void => end(false);
      const sleeper: Sleeper = { tree, isDue, end };
      const timer = waitMs === Infinity ? undefined : setTimeout(giveUp, waitMs);
      signal?.addEventListener('abort', giveUp);
      this.sleepers.add(sleeper);
      if (isDue()) this.wakeSoon();
    });
  }

  stop(): void {
    clearInterval(this.ticker);
    clearTimeout(this.round);
    this.stopListening();
    for (const sleeper of this.sleepers) sleeper.end(false);
  }

  private wakeSoon(): void {
    if (this.round || this.sleepers.size === 0) return;
    const restMs = Math.min(Math.max(MIN_REST_MS, REST_PER_WORK * this.workedMs), MAX_REST_MS);
    this.round = setTimeout(
      () => this.wakeThoseDue(),
      Math.max(0, this.lastRoundMs + restMs - performance.now()),
    );
  }

  private wakeThoseDue(): void {
    this.round = undefined;
    this.lastRoundMs = performance.now();
    for (const sleeper of this.sleepers) if (sleeper.isDue()) sleeper.end(true);
    this.workedMs = performance.now() - this.lastRoundMs;
  }

  private tick(): void {
    const nowMs = performance.now();
    for (const { tree } of this.sleepers) this.usedAtMs.set(tree, nowMs);
    for (const [tree, usedAtMs] of this.usedAtMs) {
      if (nowMs - usedAtMs < LINGER_MS) continue;
      this.usedAtMs.delete(tree);
      this.ledger.treeJournal.forget(tree);
    }
    if (this.usedAtMs.size === 0) this.onIdle();
    else this.wakeSoon();
  }
}

@Injectable()
export class TreeWatches implements OnModuleDestroy {
  private readonly watches = new Map<WorkspaceLedger, TreeWatch>();

  constructor(private readonly waits: Waits) {}

  /** Do not keep it: one that is idle is stopped. */
  of(ledger: WorkspaceLedger): TreeWatch {
    let watch = this.watches.get(ledger);
    if (!watch) {
      watch = new TreeWatch(ledger, this.waits, () => {
        watch?.stop();
        this.watches.delete(ledger);
      });
      this.watches.set(ledger, watch);
    }
    return watch;
  }

  onModuleDestroy(): void {
    for (const watch of this.watches.values()) watch.stop();
  }
}
