import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Refusal } from '@docket/events';
import type { WorkspaceState } from '@docket/kernel';
import type { WorkspaceLedger } from '@docket/ledger';
import { Workspaces } from '../workspaces/workspaces';
import { LedgerWatch, type Waiter } from './ledger-watch';

/** Proxies tend to drop a request that is silent for longer. */
export const MAX_WAIT_MS = 60_000;

type Condition = (state: WorkspaceState, time: string) => boolean;

export function checkWait(waitMs: number | null | undefined): number {
  if ((waitMs ?? 0) < 0) throw new Refusal('BAD_INPUT', '"waitMs" cannot be negative.');
  return Math.min(waitMs ?? 0, MAX_WAIT_MS);
}

/** Requests and subscriptions that wait for a ledger. Their number is bounded by the memory that they hold. */
@Injectable()
export class Waits implements OnModuleDestroy {
  private readonly watches = new Map<WorkspaceLedger, LedgerWatch>();
  private readonly timed = new Set<() => void>();
  private isStopping = false;

  constructor(workspaces: Workspaces) {
    workspaces.onCommit(({ ledger }, events) => this.watches.get(ledger)?.goThrough(events));
  }

  /**
   * `isMet` is asked after each event of one of the topics, and otherwise about once a second. This may end early,
   * or after the state has changed again: read it afterwards.
   */
  async until(
    ledger: WorkspaceLedger,
    topics: string[],
    isMet: Condition,
    waitMs: number,
    signal?: AbortSignal,
  ): Promise<void> {
    if (waitMs <= 0 || this.isStopping || signal?.aborted) return;
    const watch = this.watchOf(ledger);
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', wake);
        this.timed.delete(wake);
        watch.remove(waiter);
        resolve();
      };
      const check = (): void => {
        if (!isMet(ledger.unsettledState, ledger.time)) return;
        // A batch that is still being committed may yet fail. If the ledger cannot be read, the caller finds that out.
        ledger.read(isMet).then((isCommitted) => isCommitted && wake(), wake);
      };
      const waiter: Waiter = { topics, check };
      const timer = setTimeout(wake, waitMs);
      signal?.addEventListener('abort', wake);
      this.timed.add(wake);
      watch.add(waiter);
      check();
    });
  }

  /**
   * Gives the position from which to read on: no event from `from` up to it is of one of the topics. It waits for
   * such an event, or for `isOver`, which is asked about once a second while the ledger grows.
   */
  nextEvent(
    ledger: WorkspaceLedger,
    from: number,
    topics: string[],
    isOver: () => boolean,
    signal: AbortSignal,
  ): Promise<number> {
    if (from < ledger.size || signal.aborted) return Promise.resolve(from);
    const watch = this.watchOf(ledger);
    return new Promise((resolve) => {
      const wake = (position: number): void => {
        signal.removeEventListener('abort', giveUp);
        watch.remove(waiter);
        resolve(Math.max(from, position));
      };
      const giveUp = (): void => wake(from);
      const waiter: Waiter = {
        topics,
        check: (position, isConcerned) => void ((isConcerned || isOver()) && wake(position)),
      };
      signal.addEventListener('abort', giveUp);
      watch.add(waiter);
    });
  }

  /** Calls back for each event of one of the topics, until the function that it gives is called. */
  listen(ledger: WorkspaceLedger, topics: string[], onEvent: () => void): () => void {
    const watch = this.watchOf(ledger);
    const waiter: Waiter = { topics, check: (_, isConcerned) => void (isConcerned && onEvent()) };
    watch.add(waiter);
    return () => watch.remove(waiter);
  }

  get mayWait(): boolean {
    return !this.isStopping;
  }

  onModuleDestroy(): void {
    this.isStopping = true;
    for (const wake of this.timed) wake();
    for (const watch of this.watches.values()) watch.stop();
  }

  private watchOf(ledger: WorkspaceLedger): LedgerWatch {
    let watch = this.watches.get(ledger);
    if (!watch) {
      watch = new LedgerWatch(ledger, () => {
        watch?.stop();
        this.watches.delete(ledger);
      });
      this.watches.set(ledger, watch);
    }
    return watch;
  }
}
