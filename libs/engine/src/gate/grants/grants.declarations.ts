import type { Grant, GrantRecord } from '@docket/contract';
import { Refusal, refusingAt, requireEvent } from '@docket/events';
import {
  callableTools,
  placesOf,
  granteesOf,
  grantFrom,
  isHeldBy,
  parseResource,
  resourcesOverlap,
} from '@docket/kernel';
import { command, query } from '../../core/bus/declare';
import { withoutNulls } from '../../core/reading/inputs';
import { checkNames, holderFilter } from '../../core/reading/known-names';
import { pageSize, startPosition, toPage, toPosition, type Page } from '../../core/reading/paging';
import { readState } from '../../core/reading/read-state';
import { readsAll } from '../../core/visibility/readers';
import { currentPrincipal } from '../../core/workspaces/caller';
import { record } from '../../core/writing/record-input';
import { explainEnded } from './ended-grant';
import { readGrantRecord } from './grant-record';
import { grantView, loadGrants, termsOf } from './grant-view';

const MAX_TOOLS = 200;
const MAX_TOOL_NAME = 256;

export const GrantsQuery = query('grants', {
  roles: ['OPERATOR', 'AUDITOR', 'REVIEWER', 'AGENT', 'MONITOR', 'OBSERVER'],
  reads: 'no content',
  async run(caller, args): Promise<Page<Grant>> {
    const { to, resource: text, at } = withoutNulls(args);
    const [size, from] = [pageSize(args, caller.workspace.limits), startPosition(args)];
    const resource = text === undefined ? undefined : refusingAt('resource', () => parseResource(text));
    await checkNames(caller, { ...holderFilter(to), resource: text });
    const visibleTo = readsAll(caller.principal, 'grants') ? undefined : granteesOf(caller.principal);
    return readState(caller, at, ({ state, time }) => {
      const views = [];
      for (const grant of state.grants.heldBy(to === undefined ? visibleTo : [to], time)) {
        if (grant.id < from || visibleTo?.every((grantee) => !isHeldBy(grant, grantee))) continue;
        if (resource && !placesOf(grant).some((place) => resourcesOverlap(resource, place))) continue;
        if (views.push(grantView(grant)) > size) break;
      }
      return toPage(views, size, ({ id }) => id);
    });
  },
});

export const CallableToolsQuery = query('callableTools', {
  roles: ['AGENT'],
  async run(caller, { names }): Promise<string[]> {
    if (names.length > MAX_TOOLS) throw new Refusal('TOO_LARGE', `Ask about ${MAX_TOOLS} tools at most.`);
    // A character is up to two units. A longer name can never be called, and would be slow to match.
    const fitting = names.filter(({ length }) => length <= 2 * MAX_TOOL_NAME);
    return readState(caller, undefined, ({ state, time }) =>
      callableTools(state, currentPrincipal(state, caller), time, fitting),
    );
  },
});

export const GrantRecordQuery = query('grantRecord', {
  roles: ['OPERATOR', 'AUDITOR'],
  async run(caller, { id }): Promise<GrantRecord | undefined> {
    const position = toPosition(id);
    return position === undefined ? undefined : readGrantRecord(caller, position);
  },
});

export const GrantCommand = command('grant', {
  records: 'GrantIssued',
  isUrgent: (_, { input }) => input.effect === 'DENY',
  async run(caller, { input }): Promise<Grant> {
    const events = await record(caller, {
      type: 'GrantIssued',
      data: termsOf(input),
      content: { reason: input.reason },
    });
    return grantView(grantFrom(requireEvent(events, 'GrantIssued')));
  },
});

export const EndGrantCommand = command('endGrant', {
  records: 'GrantEnded',
  isUrgent: true,
  async run(caller, { id, reason, expectedVersion }): Promise<Grant | undefined> {
    const grant = toPosition(id);
    if (grant === undefined) throw new Refusal('NOT_FOUND', `No grant ${JSON.stringify(id)} is in force.`);
    await record(caller, { type: 'GrantEnded', data: { grant }, content: { reason } }).catch(
      (error: unknown) => explainEnded(caller, grant, typeof expectedVersion === 'number', error),
    );
    return (await loadGrants(caller.workspace, [grant]))[0];
  },
});
