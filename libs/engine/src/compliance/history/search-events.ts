import type { EventFilter } from '@docket/contract';
import { storedSize } from '@docket/events';
import { searchEvents } from '@docket/views';
import { storedEventView, type EventView } from '../../core/reading/event-view';
import { withoutNulls } from '../../core/reading/inputs';
import { checkNames } from '../../core/reading/known-names';
import { loadPage, pageSize, positionRange, type Page, type PageArgs } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';

export async function findEvents(
  caller: Caller,
  filter: EventFilter,
  page: PageArgs,
): Promise<Page<EventView>> {
  const size = pageSize(page, caller.workspace.limits);
  await checkNames(caller, filter);
  const positions = await find(caller, filter, await positionRange(caller, page, filter), size + 1);
  return loadPage(caller, positions, size, async (part) =>
    (await caller.workspace.ledger.history.readAt(part)).map((stored) => ({
      ...storedEventView(stored, caller),
      bytes: storedSize(stored),
    })),
  );
}

async function find(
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
