import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { Change } from '@docket/contract';
import type { Principal } from '@docket/kernel';
import type { WorkspaceLedger } from '@docket/ledger';
import { Feeds } from '../../core/reading/feeds';
import { Waits } from '../../core/reading/waits';
import { checkPermission, type Permission } from '../../core/sign-in/authenticator';
import { currentPrincipal, type Caller } from '../../core/workspaces/caller';
import { Workspaces } from '../../core/workspaces/workspaces';
import { countsFor, followsWholeLedger, topicsFor } from './visible-changes';

/** The pace is fixed, so that neither the number of items nor their times depend on what a reader may not see. */
const LOOK_EVERY_MS = 1000;
const LOOKS_PER_HEARTBEAT = 3;

/** What all the feeds of one ledger share for the length of one look, so that many cost little more than one. */
interface Shared {
  sinceMs: number;
  read?: Promise<void>;
  counts: Map<Principal, string>;
}

/** Tells readers that something has changed, at a cost that does not grow with how much has. */
@Injectable()
export class ChangeFeeds {
  private readonly shared = new WeakMap<WorkspaceLedger, Shared>();
  private readonly purges = new WeakMap<WorkspaceLedger, number>();

  constructor(
    private readonly feeds: Feeds,
    private readonly waits: Waits,
    workspaces: Workspaces,
  ) {
    // An erasure is recorded before the views forget, so a search that was asked in between must be asked again.
    workspaces.onErasure(({ ledger }, positions) => {
      if (positions.length > 0) this.purges.set(ledger, (this.purges.get(ledger) ?? 0) + 1);
      return Promise.resolve();
    });
  }

  open(caller: Caller, permission: Permission): AsyncIterableIterator<Change> {
    return this.feeds.open(caller, (signal) => this.follow(caller, permission, signal));
  }

  private async *follow(caller: Caller, permission: Permission, signal: AbortSignal): AsyncGenerator<Change> {
    const { ledger } = caller.workspace;
    for (;;) {
      // A revocation, a new key or an expired token ends the feed, and a change of roles changes what it follows.
      const principal = await ledger.read((state) => currentPrincipal(state, caller), caller.principal.id);
      checkPermission(principal, permission);
      yield* this.whileUnchanged({ ...caller, principal }, signal);
    }
  }

  /** Begins with a change, and ends when the reader is no longer as it was. */
  private async *whileUnchanged(caller: Caller, signal: AbortSignal): AsyncGenerator<Change> {
    const { workspace, principal, hasExpired } = caller;
    const { ledger } = workspace;
    const isWhole = followsWholeLedger(principal);
    let heard = 0;
    const stopListening = isWhole
      ? undefined
      : this.waits.listen(ledger, topicsFor(principal), () => heard++);
    try {
      let [told, quietLooks] = ['', 0];
      do {
        const seen = `${isWhole ? changesIn(ledger) : heard} ${this.summaryFor(principal, ledger)}`;
        const changed = seen !== told;
        if (changed || ++quietLooks === LOOKS_PER_HEARTBEAT) {
          // A heartbeat also says that the ledger can still be read.
          if (!changed) await (this.sharedOf(ledger).read ??= ledger.read(() => undefined, principal.id));
          [told, quietLooks] = [seen, 0];
          yield { changed };
        }
        await sleep(LOOK_EVERY_MS, undefined, { signal });
        await this.feeds.takeTurn(workspace);
      } while (ledger.unsettledState.principals.get(principal.id) === principal && !hasExpired?.());
    } finally {
      stopListening?.();
    }
  }

  private summaryFor(principal: Principal, ledger: WorkspaceLedger): string {
    const { unsettledState: state, clock, calendar, fault, lastErasure } = ledger;
    const { counts } = this.sharedOf(ledger);
    if (!counts.has(principal))
      counts.set(principal, countsFor(principal, state, clock.time, calendar.dateOf(clock.time)).join());
    const workspace = [state.halted, fault?.reason, clock.problem, calendar.offsetMs];
    return [...workspace, lastErasure, this.purges.get(ledger), counts.get(principal)].join(' ');
  }

  private sharedOf(ledger: WorkspaceLedger): Shared {
    const [kept, nowMs] = [this.shared.get(ledger), performance.now()];
    if (kept && nowMs - kept.sinceMs < LOOK_EVERY_MS) return kept;
    const fresh: Shared = { sinceMs: nowMs, counts: new Map() };
    this.shared.set(ledger, fresh);
    return fresh;
  }
}

/** A reader answers each change by reading again, so a summary of reads is none. */
function changesIn(ledger: WorkspaceLedger): string {
  const { size, readSummaries = 0 } = ledger.unsettledState;
  return String(size - readSummaries);
}
