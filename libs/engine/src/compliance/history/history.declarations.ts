import type { Checkpoint, SubscriptionInputs } from '@docket/contract';
import { isReadSummary, Refusal } from '@docket/events';
import { query, subscription, type Declared } from '../../core/bus/declare';
import type { EventView } from '../../core/reading/event-view';
import { Feeds } from '../../core/reading/feeds';
import { checkNames } from '../../core/reading/known-names';
import type { Page } from '../../core/reading/paging';
import { Waits } from '../../core/reading/waits';
import { EventFeed } from './event-feed';
import { findEvents } from './search-events';

export const EventsQuery = query('events', {
  roles: ['OPERATOR', 'AUDITOR', 'OBSERVER'],
  run(caller, args): Promise<Page<EventView>> {
    return findEvents(caller, args.where ?? {}, args);
  },
});

export const CheckpointQuery = query('checkpoint', {
  roles: ['OPERATOR', 'AUDITOR', 'OBSERVER'],
  reads: 'no content',
  run(caller): Promise<Checkpoint> {
    return caller.workspace.ledger.checkpoint();
  },
});

export const EventsSubscription: Declared<SubscriptionInputs['events']> = subscription('events', {
  roles: ['OPERATOR', 'AUDITOR', 'OBSERVER'],
  // Otherwise the record of each minute's reads would be a read in the next.
  reads: { counts: (event: EventView) => !isReadSummary(event) },
  inject: [Feeds, Waits],
  async run(caller, { after, where }, feeds, waits): Promise<AsyncIterableIterator<EventView>> {
    await checkNames(caller, where ?? {});
    const start = where?.since
      ? await caller.workspace.ledger.history.sizeBefore(where.since, caller.size)
      : caller.size;
    const from = (after ?? start - 1) + 1;
    if (from > caller.size)
      throw new Refusal('BAD_INPUT', `"after" lies ahead; the last position is ${caller.size - 1}.`);
    const { permission } = EventsSubscription.declaration;
    const feed = new EventFeed(feeds, waits, { caller, permission, from, filter: where ?? {} });
    return feeds.open(caller, (signal) => feed.events(signal));
  },
});
