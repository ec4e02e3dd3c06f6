import { Injectable } from '@nestjs/common';
import { Refusal } from '@docket/events';
import { Settings } from '../config/settings';
import type { Caller } from '../workspaces/caller';

/** The open subscriptions, of which each principal may have only so many. */
@Injectable()
export class Feeds {
  private readonly counts = new Map<string, number>();

  constructor(private readonly settings: Settings) {}

  /** `follow` must give up whatever it waits for once the signal is aborted. */
  open<T>(caller: Caller, follow: (signal: AbortSignal) => AsyncGenerator<T>): AsyncIterableIterator<T> {
    const stopping = new AbortController();
    stopping.signal.addEventListener('abort', this.count(caller), { once: true });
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

  /** Gives a function that takes the subscription off the count again. */
  private count({ workspace, principal }: Caller): () => void {
    const { subscriptionsPerKey } = this.settings.limits;
    const key = `${workspace.name}/${principal.id}`;
    const count = (): number => this.counts.get(key) ?? 0;
    if (count() >= subscriptionsPerKey) {
      throw new Refusal('RATE_LIMITED', `This key is at its limit of ${subscriptionsPerKey} subscriptions.`);
    }
    this.counts.set(key, count() + 1);
    return () => (count() > 1 ? this.counts.set(key, count() - 1) : this.counts.delete(key));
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
}
