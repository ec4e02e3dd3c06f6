import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Refusal } from '@docket/events';
import pLimit, { type Limit } from 'p-limit';
import { FairShares } from '../admission/fair-shares';
import { Settings } from '../config/settings';
import { KeyUses } from '../sign-in/key-uses';
import { currentPrincipal, type Caller } from '../workspaces/caller';
import { Workspaces, type Workspace } from '../workspaces/workspaces';
import { FeedPages } from './feed-pages';

/** How many of a workspace's feeds may go on in one turn of the event loop. */
const FEEDS_PER_TURN = 2;
const EXPIRY_CHECK_MS = 1000;

/** The open subscriptions, of which each principal and each workspace may have only so many. */
@Injectable()
export class Feeds {
  readonly pages = new FeedPages();
  private readonly counts = new Map<string, number>();
  private readonly shares: FairShares;
  private readonly turns = new WeakMap<Workspace, Limit>();
  private readonly callers = new Map<AbortController, Caller>();
  private expiryCheck: NodeJS.Timeout | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly uses: KeyUses,
    workspaces: Workspaces,
  ) {
    this.shares = new FairShares(settings.limits.subscriptions, 'subscriptions');
    workspaces.onErasure(({ ledger }) => Promise.resolve(this.pages.forget(ledger)));
  }

  /** Await it before each page. An event that wakes many feeds then keeps no decision waiting for all of them. */
  takeTurn(workspace: Workspace): Promise<void> {
    const turns = this.turns.get(workspace) ?? pLimit(FEEDS_PER_TURN);
    this.turns.set(workspace, turns);
    return turns(() => yieldToOthers());
  }

  /** `follow` must give up whatever it waits for once the signal is aborted. */
  open<T>(caller: Caller, follow: (signal: AbortSignal) => AsyncGenerator<T>): AsyncIterableIterator<T> {
    const stopping = new AbortController();
    stopping.signal.addEventListener('abort', this.count(caller), { once: true });
    stopping.signal.addEventListener('abort', this.watchKey(caller, stopping), { once: true });
    const items = untilStopped(follow(stopping.signal), stopping);
    return {
      next: () => items.next(),
      // A generator that is waiting cannot be told to return, so it is woken first.
      return() {
        stopping.abort();
        return items.return(undefined);
      },
      [Symbol.asyncIterator]() {
        return this;
      },
    };
  }

  /** A feed checks its key before each item. This ends a quiet one too, so that its client learns the cause. */
  private watchKey(caller: Caller, stopping: AbortController): () => void {
    const release = this.uses.hold(caller);
    this.callers.set(stopping, caller);
    this.expiryCheck ??= setInterval(() => this.endExpired(), EXPIRY_CHECK_MS).unref();
    return () => {
      release();
      this.callers.delete(stopping);
      if (this.callers.size > 0) return;
      clearInterval(this.expiryCheck);
      this.expiryCheck = undefined;
    };
  }

  private endExpired(): void {
    for (const [stopping, caller] of this.callers) {
      if (!caller.hasExpired?.()) continue;
      caller.workspace.ledger
        .read((state) => currentPrincipal(state, caller), caller.principal.id)
        .catch((error: unknown) => stopping.abort(error));
    }
  }

  /** Gives a function that takes the subscription off the count again. */
  private count({ workspace, principal }: Caller): () => void {
    const { subscriptionsPerKey } = this.settings.limits;
    const key = `${workspace.name}/${principal.id}`;
    const count = (): number => this.counts.get(key) ?? 0;
    if (count() >= subscriptionsPerKey) {
      throw new Refusal('RATE_LIMITED', `This key is at its limit of ${subscriptionsPerKey} subscriptions.`);
    }
    const release = this.shares.take(workspace.name, principal.id, 1);
    this.counts.set(key, count() + 1);
    return () => {
      release();
      if (count() > 1) this.counts.set(key, count() - 1);
      else this.counts.delete(key);
    };
  }
}

async function* untilStopped<T>(items: AsyncGenerator<T>, stopping: AbortController): AsyncGenerator<T> {
  try {
    yield* items;
  } catch (error) {
    if (!stopping.signal.aborted || error instanceof Refusal) throw error;
  } finally {
    stopping.abort();
  }
  if (stopping.signal.reason instanceof Refusal) throw stopping.signal.reason;
}
