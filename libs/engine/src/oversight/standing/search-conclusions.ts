import { decodeEvent, type DataOf, type LedgerEvent } from '@docket/events';
import { matchingEvents } from '@docket/views';
import { withoutNulls } from '../../core/reading/inputs';
import { checkNames, type NamingFilter } from '../../core/reading/known-names';
import { pageSize, positionRange, toPage, type Page, type PageArgs } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';

type Listed = 'ObserverTransitioned' | 'FindingRaised';

export interface SearchArgs<T extends Listed> extends PageArgs {
  where?:
    ({ [Field in keyof DataOf<T>]?: unknown } & { since?: string | null; until?: string | null }) | null;
}

/** The events of one type whose `data` holds all that is given. They are small, and few beside proposals. */
export async function searchConclusions<T extends Listed>(
  caller: Caller,
  type: T,
  args: SearchArgs<T>,
): Promise<Page<LedgerEvent<T>>> {
  const { since, until, ...fields } = args.where ?? {};
  await checkNames(caller, fields as NamingFilter);
  const wanted = Object.entries(withoutNulls(fields));
  const size = pageSize(args, caller.workspace.limits);
  const range = await positionRange(caller, args, { since, until });
  const { name: workspace, projector, ledger, views } = caller.workspace;
  await projector.reach(caller.size);

  const found: LedgerEvent<T>[] = [];
  for await (const positions of matchingEvents(views, {
    workspace,
    ...range,
    limit: size + 1,
    types: [type],
  })) {
    for (const event of (await ledger.history.readAt(positions)).map(decodeEvent)) {
      const data: Record<string, unknown> = event.data;
      if (event.type === type && wanted.every(([field, value]) => data[field] === value))
        found.push(event as LedgerEvent<T>);
    }
    if (found.length > size) break;
  }
  return toPage(found, size, ({ position }) => position);
}
