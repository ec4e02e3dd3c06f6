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

  /** May end early, and the state that met the condition may not be committed: read again afterwards. */
  async until(
    ledger: WorkspaceLedger,
    isMet: Condition,
    waitMs: number,
    signal?: AbortSignal,
  ): Promise<void> {
    if (waitMs <= 0 || this.isStopping || signal?.aborted) return;
    if (isMet(ledger.unsettledState, ledger.time)) return;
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
  for (;;) {
    await ledger.growthPast(ledger.size, idle.signal);
    const { time } = ledger;
    for (const [wake, isMet] of waiters) if (isMet(ledger.unsettledState, time)) wake();
  }
}
