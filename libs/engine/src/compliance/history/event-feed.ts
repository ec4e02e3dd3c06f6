import type { Event, EventFilter } from '@docket/contract';
import { decodeLeaf, type Leaf } from '@docket/events';
import { storedEventView } from '../../core/reading/event-view';
import { checkPermission, type Permission } from '../../core/sign-in/authenticator';
import { currentPrincipal, type Caller } from '../../core/workspaces/caller';

export interface FeedRequest {
  caller: Caller;
  permission: Permission;
  from: number;
  filter: EventFilter;
}

/** Follows the stored ledger by position, so a slow reader costs no memory and misses nothing. */
export async function* eventFeed(
  { caller, permission, from, filter }: FeedRequest,
  signal: AbortSignal,
): AsyncGenerator<Event> {
  const { ledger } = caller.workspace;
  for (let next = from; ;) {
    await ledger.growthPast(next, signal);
    for await (const page of ledger.history.scan(next, ledger.size)) {
      // A revocation, a new key or an expired token ends the feed, and a change of roles changes what it shows.
      const principal = await ledger.read((state) => currentPrincipal(state, caller));
      checkPermission(principal, permission);
      if (signal.aborted) return;
      const [since, until] = [filter.since, filter.until].map(
        (typed) => typed && ledger.calendar.timeMeantBy(typed),
      );
      for (const stored of page) {
        const leaf = decodeLeaf(stored);
        if (until && leaf.time >= until) return;
        if (matches(leaf, { ...filter, since }))
          yield storedEventView(stored, { ...caller, principal }, leaf);
      }
      next += page.length;
    }
  }
}

function matches({ type, actor, time }: Leaf, filter: EventFilter): boolean {
  return (
    (filter.types?.includes(type) ?? true) &&
    (filter.actor ?? actor) === actor &&
    time >= (filter.since ?? '')
  );
}
