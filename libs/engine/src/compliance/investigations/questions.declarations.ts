import type { Access, AccessHolder, Forecast, Principal, UnusedGrant } from '@docket/contract';
import { Refusal, refusingAt } from '@docket/events';
import { parsePointer } from '@docket/json';
import { parseResource, submission, type Resource } from '@docket/kernel';
import { query } from '../../core/bus/declare';
import { readPath, withoutNulls } from '../../core/reading/inputs';
import { pageSize, toPage, toPosition, type Page } from '../../core/reading/paging';
import { readState } from '../../core/reading/read-state';
import { grantView } from '../../gate/grants/grant-view';
import { principalView } from '../../gate/principals/principal-view';
import { noSuchAttempt } from '../../gate/proposals/propose';
import { accessHolders } from './access-holders';
import { forecast } from './forecast';
import { findLastChange, type LastChangeView } from './last-change';
import { readNodeHistory, type Revision } from './node-history';
import { findUnusedGrants } from './unused-grants';

export const LastChangeQuery = query('lastChange', {
  roles: ['OPERATOR', 'AUDITOR'],
  run(caller, { tree, path: pointer, at }): Promise<LastChangeView | undefined> {
    const path = parsePointer(pointer ?? '');
    if (!path) throw new Refusal('BAD_INPUT', '"path" must be a JSON Pointer, such as /invoices/7.');
    return findLastChange(caller, { tree, path }, at);
  },
});

export const TreeHistoryQuery = query('treeHistory', {
  roles: ['OPERATOR', 'AUDITOR'],
  run(caller, args): Promise<Page<Revision>> {
    return readNodeHistory(caller, { tree: args.tree, path: readPath(args.path) }, args);
  },
});

export const WhoCouldQuery = query('whoCould', {
  roles: ['OPERATOR', 'AUDITOR'],
  reads: { keepsFilter: false },
  run(caller, args): Promise<Page<AccessHolder>> {
    const size = pageSize(args, caller.workspace.limits);
    const resource = refusingAt('resource', () => parseResource(args.resource));
    const accesses = accessesAsked(resource, args.access);
    return readState(caller, args.at, (then, now) => {
      // A mistyped name would otherwise get the reassuring answer "nobody".
      if (resource.kind === 'tree' && resource.tree !== '*' && !now.state.trees.has(resource.tree))
        throw new Refusal('NOT_FOUND', `There is no tree ${JSON.stringify(resource.tree)}.`);
      const holders = accessHolders(then, resource, accesses).filter(
        ({ id, access }) => id > (args.after ?? '') && (access.length > 0 || args.includeDenied),
      );
      const views = holders.slice(0, size + 1).map(({ id, allowedBy, deniedBy, ...rest }) => ({
        ...rest,
        principal: principalView(then.state, id) as Principal,
        allowedBy: allowedBy.map(grantView),
        deniedBy: deniedBy.map(grantView),
      }));
      return toPage(views, size, ({ principal }) => principal.id);
    });
  },
});

export const WouldPassQuery = query('wouldPass', {
  roles: ['OPERATOR', 'AUDITOR'],
  reads: { keepsFilter: false },
  run(caller, { input, agent }): Promise<Forecast> {
    const { attempt: id, ...request } = withoutNulls(input);
    const attempt = id === undefined ? undefined : toPosition(id);
    if (id !== undefined && attempt === undefined) throw noSuchAttempt(id);
    const submitted = submission(agent ?? caller.principal.id, request, attempt, caller.workspace.limits);
    return forecast(caller, submitted);
  },
});

export const UnusedGrantsQuery = query('unusedGrants', {
  roles: ['OPERATOR', 'AUDITOR'],
  reads: 'no content',
  run(caller, args): Promise<Page<UnusedGrant>> {
    return findUnusedGrants(caller, args.since ?? undefined, args);
  },
});

function accessesAsked({ kind }: Resource, given: Access[] | null | undefined): Access[] {
  const accesses = given ?? (kind === 'tool' ? ['CALL'] : ['ADD', 'REPLACE', 'REMOVE']);
  if (accesses.length === 0 || accesses.some((access) => (access === 'CALL') !== (kind === 'tool')))
    throw new Refusal('BAD_INPUT', '"access" must be CALL for a tool, and any of the others for a tree.');
  return [...new Set(accesses)];
}
