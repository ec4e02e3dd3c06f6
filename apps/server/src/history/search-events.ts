import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import type { Event, EventFilter } from '@docket/client';
import { storedSize } from '@docket/events';
import { searchEvents } from '@docket/views';
import { withoutNulls } from '../api/inputs';
import { loadPage, pageSize, positionRange, type Page, type PageArgs } from '../api/paging';
import type { Caller } from '../core/caller';
import { checkNames } from '../core/known-names';
import { Settings } from '../core/settings';
import { storedEventView } from './event-view';

export class SearchEvents extends Query<Page<Event>> {
  constructor(
    readonly caller: Caller,
    readonly filter: EventFilter,
    readonly page: PageArgs,
  ) {
    super();
  }
}

@QueryHandler(SearchEvents)
export class SearchEventsHandler implements IQueryHandler<SearchEvents> {
  constructor(private readonly settings: Settings) {}

  async execute({ caller, filter, page }: SearchEvents): Promise<Page<Event>> {
    const size = pageSize(page, this.settings.limits);
    await checkNames(caller, filter);
    const positions = await this.find(caller, filter, await positionRange(caller, page, filter), size + 1);
    return loadPage(caller, positions, size, async (part) =>
      (await caller.workspace.ledger.history.readAt(part)).map((stored) => ({
        ...storedEventView(stored, caller),
        bytes: storedSize(stored),
      })),
    );
  }

  private async find(
    caller: Caller,
    filter: EventFilter,
    range: { from: number; to: number; newestFirst: boolean },
    limit: number,
  ): Promise<number[]> {
    const { types, actor } = withoutNulls(filter);
    const { from, to, newestFirst } = range;
    // A plain range needs no views, so the ledger stays readable while they are down.
    if (!types && actor === undefined)
      return Array.from({ length: Math.min(limit, to - from) }, (_, at) =>
        newestFirst ? to - 1 - at : from + at,
      );
    const { name, projector } = caller.workspace;
    await projector.reach(caller.size);
    return searchEvents(caller.workspace.views, { workspace: name, ...range, limit, types, actor });
  }
}
