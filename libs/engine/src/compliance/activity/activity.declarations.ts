import type { Activity } from '@docket/contract';
import { countActs, searchActEntries, searchActs, type ActEntry } from '@docket/views';
import { query } from '../../core/bus/declare';
import { loadPage, pageSize, positionRange, type Page } from '../../core/reading/paging';
import { loadActs } from './activity-view';
import { readFilter } from './filter';

export const ActivityQuery = query('activity', {
  roles: ['OPERATOR', 'AUDITOR'],
  async run(caller, args): Promise<Page<Activity> & { totalCount: () => Promise<number> }> {
    const { views, limits } = caller.workspace;
    const size = pageSize(args, limits);
    const filter = await readFilter(caller, args.where ?? {});
    const page = await positionRange(caller, { ...args, order: args.order ?? 'NEWEST_FIRST' }, {});
    const range = { ...page, from: Math.max(filter.from, page.from), to: Math.min(filter.to, page.to) };
    const search = { ...filter, ...range, limit: size + 1 };
    const entries: ActEntry[] =
      filter.batch === undefined
        ? await searchActEntries(views, search)
        : (await searchActs(views, search)).map(({ position }) => ({ position }));
    const batches = new Map(entries.map(({ position, batch }) => [position, batch]));
    return {
      ...(await loadPage(caller, [...batches.keys()], size, (part) => loadActs(caller, part, batches))),
      totalCount: () => countActs(views, filter),
    };
  },
});
