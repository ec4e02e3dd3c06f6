import type { ChangeControl } from '@docket/contract';
import { approversOf, keyStatusOf, policyOf, termsOfChange } from '@docket/kernel';
import { matchingEvents } from '@docket/views';
import { CommandTable } from '../../core/bus/command-table';
import { command, query } from '../../core/bus/declare';
import { Jobs } from '../../core/jobs/jobs';
import { pageSize, positionRange, toPosition, type Page } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';
import { approveChange, rejectChange } from './decide-change';
import { requestChange } from './request-change';
import { loadRequest, type RequestView } from './request-view';

/** A page ends early once its requests have this many steps, since each is loaded whole. */
const MAX_PAGE_STEPS = 20_000;

export const ChangeControlQuery = query('changeControl', {
  roles: ['OPERATOR', 'AUDITOR'],
  reads: 'no content',
  run(caller): Promise<ChangeControl> {
    return caller.workspace.ledger.read((state, time) => {
      const terms = termsOfChange(state);
      return {
        enabled: policyOf(state).changeControl !== undefined,
        ...terms,
        approvers: approversOf(state, terms.signedIn)
          .filter((each) => keyStatusOf(state, each, time) !== 'EXPIRED')
          .map(({ id }) => id),
        pending: state.changes.size,
      };
    });
  },
});

export const ChangeRequestQuery = query('changeRequest', {
  roles: ['OPERATOR', 'AUDITOR'],
  inject: [CommandTable],
  async run(caller, { id }, commands): Promise<RequestView | undefined> {
    const position = toPosition(id);
    return position === undefined ? undefined : loadRequest(caller, position, commands);
  },
});

export const ChangeRequestsQuery = query('changeRequests', {
  roles: ['OPERATOR', 'AUDITOR'],
  inject: [CommandTable],
  async run(caller, args, commands): Promise<Page<RequestView>> {
    const size = pageSize(args, caller.workspace.limits);
    const range = await positionRange(caller, { ...args, order: 'NEWEST_FIRST' }, {});
    const nodes: RequestView[] = [];
    let [steps, hasNextPage] = [0, false];
    for await (const position of requestsIn(caller, range, args.pending)) {
      hasNextPage = nodes.length === size || steps >= MAX_PAGE_STEPS;
      if (hasNextPage) break;
      const view = (await loadRequest(caller, position, commands)) as RequestView;
      nodes.push(view);
      steps += view.changes.length;
    }
    return { nodes, pageInfo: { hasNextPage, endCursor: nodes.at(-1)?.id ?? null } };
  },
});

export const RequestChangeCommand = command('requestChange', {
  records: 'ChangeRequested',
  trustsKnownKey: false,
  inject: [CommandTable],
  run: requestChange,
});

export const ApproveChangeCommand = command('approveChange', {
  records: 'ChangeApproved',
  trustsKnownKey: false,
  inject: [CommandTable, Jobs],
  run: approveChange,
});

export const RejectChangeCommand = command('rejectChange', {
  records: 'ChangeRejected',
  isUrgent: true,
  inject: [CommandTable],
  run: rejectChange,
});

/** Newest first. */
async function* requestsIn(
  { workspace: { name, ledger, projector, views }, size }: Caller,
  range: { from: number; to: number; newestFirst: boolean },
  isPending: boolean | null | undefined,
): AsyncGenerator<number> {
  const waiting = await ledger.read(({ changes }) => [...changes.keys()]);
  if (isPending) return yield* waiting.filter((position) => position < range.to).reverse();
  await projector.reach(size);
  const search = { workspace: name, ...range, limit: 100, types: ['ChangeRequested'] };
  for await (const positions of matchingEvents(views, search))
    yield* positions.filter((position) => isPending !== false || !waiting.includes(position));
}
