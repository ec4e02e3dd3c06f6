import { Inject } from '@nestjs/common';
import { Args, Info, Query, Resolver, Subscription } from '@nestjs/graphql';
import type { Checkpoint, Event, EventFilter } from '@docket/client';
import { Refusal } from '@docket/events';
import type { GraphQLResolveInfo } from 'graphql';
import { CurrentCaller } from '../api/context';
import type { Page, PageArgs } from '../api/paging';
import { permissionOf } from '../api/permissions';
import { FeatureResolver } from '../api/resolver';
import type { Caller } from '../core/caller';
import { checkNames } from '../core/known-names';
import { Feeds } from '../core/feeds';
import { eventFeed } from './event-feed';
import { SearchEvents } from './search-events';

@Resolver()
export class HistoryResolver extends FeatureResolver {
  @Inject(Feeds) private readonly feeds!: Feeds;

  @Query()
  events(
    @CurrentCaller() caller: Caller,
    @Args() args: { where?: EventFilter | null } & PageArgs,
  ): Promise<Page<Event>> {
    return this.queries.execute(new SearchEvents(caller, args.where ?? {}, args));
  }

  @Query()
  checkpoint(@CurrentCaller() caller: Caller): Promise<Checkpoint> {
    return caller.workspace.ledger.checkpoint();
  }

  @Subscription('events', { resolve: (event: Event) => event })
  async follow(
    @CurrentCaller() caller: Caller,
    @Args() { after, where }: { after?: number | null; where?: EventFilter | null },
    @Info() { schema, parentType, fieldName }: GraphQLResolveInfo,
  ): Promise<AsyncIterableIterator<Event>> {
    await checkNames(caller, where ?? {});
    const start = where?.since
      ? await caller.workspace.ledger.history.sizeBefore(where.since, caller.size)
      : caller.size;
    const from = (after ?? start - 1) + 1;
    if (from > caller.size)
      throw new Refusal('BAD_INPUT', `"after" lies ahead; the last position is ${caller.size - 1}.`);
    const permission = permissionOf(schema, parentType.getFields()[fieldName], false);
    return this.feeds.open(caller, (signal) =>
      eventFeed({ caller, permission, from, filter: where ?? {} }, signal),
    );
  }
}
