import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Refusal } from '@docket/events';
import type { WorkspaceState } from '@docket/kernel';
import type { WorkspaceLedger } from '@docket/ledger';

/** Proxies tend to drop a request that is silent for longer. */
export const MAX_WAIT_MS = 60_000;
const MAX_WAITERS = 20_000;

type Condition = (state: WorkspaceState, time: string) => boolean;

interface Watch {
  waiters: Map<() => void, Condition>;
  idle: AbortController;
}

export function checkWait(waitMs: number | null | undefined): number {
  if ((waitMs ?? 0) < 0) throw new Refusal('BAD_INPUT', '"waitMs" cannot be negative.');
  return Math.min(waitMs ?? 0, MAX_WAIT_MS);
}

/** Requests that wait for a state. One loop per ledger checks them all, so a commit wakes only those it concerns. */
@Injectable()
export class Waits implements OnModuleDestroy {
  private readonly watches = new Map<WorkspaceLedger, Watch>();
  private isStopping = false;

  /** May end early, or after the state has changed again: read it afterwards. */
  async until(
    ledger: WorkspaceLedger,
    isMet: Condition,
    waitMs: number,
    signal?: AbortSignal,
  ): Promise<void> {
    if (waitMs <= 0 || this.isStopping || signal?.aborted) return;
    // A batch that is still being committed may yet fail, so it ends no wait.
    if (isMet(ledger.unsettledState, ledger.time) && (await ledger.read(isMet))) return;
    if (this.isStopping || signal?.aborted) return;
    const { waiters, idle } = this.watches.get(ledger) ?? this.watch(ledger);
    if (waiters.size >= MAX_WAITERS) {
      throw new Refusal('RATE_LIMITED', `The workspace is at its limit of ${MAX_WAITERS} waiting requests.`);
    }
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', wake);
        if (waiters.delete(wake) && waiters.size === 0) {
          this.watches.delete(ledger);
          idle.abort();
        }
        resolve();
      };
      const timer = setTimeout(wake, waitMs);
      signal?.addEventListener('abort', wake);
      waiters.set(wake, isMet);
    });
  }

  get mayWait(): boolean {
    return !this.isStopping;
  }

  onModuleDestroy(): void {
    this.isStopping = true;
    for (const { waiters } of this.watches.values()) for (const wake of waiters.keys()) wake();
  }

  private watch(ledger: WorkspaceLedger): Watch {
    const watch: Watch = { waiters: new Map(), idle: new AbortController() };
    this.watches.set(ledger, watch);
    // It ends by being aborted, when its last waiter has left.
    checkOnGrowth(ledger, watch).catch(() => undefined);
    return watch;
  }
}

async function checkOnGrowth(ledger: WorkspaceLedger, { waiters, idle }: Watch): Promise<never> {
  for (let { size } = ledger; ;) {
    await ledger.growthPast(size, idle.signal);
    size = ledger.size;
    const { unsettledState, time } = ledger;
    const likely = [...waiters].filter(([, isMet]) => isMet(unsettledState, time));
    if (likely.length === 0) continue;
    // If the ledger cannot be read, they find that out for themselves.
    const met = await ledger
      .read((...now) => likely.filter(([, isMet]) => isMet(...now)))
      .catch(() => likely);
    for (const [wake] of met) wake();
  }
}
