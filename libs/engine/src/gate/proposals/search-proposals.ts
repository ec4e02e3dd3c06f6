import type { ProposalFilter } from '@docket/contract';
import { Refusal, refusingAt } from '@docket/events';
import { hasRole, parseResource } from '@docket/kernel';
import {
  matchingProposals,
  type ProposalCriteria,
  type ProposalRow,
  type ProposalSearch,
} from '@docket/views';
import { withoutNulls } from '../../core/reading/inputs';
import { checkNames } from '../../core/reading/known-names';
import {
  loadPage,
  pageSize,
  positionRange,
  toPage,
  toPosition,
  type Page,
  type PageArgs,
} from '../../core/reading/paging';
import { seesAllProposals, type Caller } from '../../core/workspaces/caller';
import { loadProposals, type ProposalView } from './proposal-view';
import { openTo, withoutHidden } from './visibility';

export async function findProposals(
  caller: Caller,
  filter: ProposalFilter,
  page: PageArgs,
): Promise<Page<ProposalView>> {
  const size = pageSize(page, caller.workspace.limits);
  await checkNames(caller, filter);
  const criteria = narrowedToVisible(caller, criteriaOf(caller, filter));
  if (!criteria) return toPage([], size, String);

  const { name, projector } = caller.workspace;
  await projector.reach(caller.size);
  const range = await positionRange(caller, page, filter);
  const search = { ...criteria, ...range, workspace: name, size: caller.size, limit: size + 1 };
  const asksOutcome = criteria.status !== undefined || criteria.code !== undefined;
  const matching =
    criteria.monitor !== undefined && asksOutcome
      ? matchingAsMonitor(caller, search)
      : matchingProposals(caller.workspace.views, search);
  const rows: ProposalRow[] = [];
  for await (const some of matching) {
    rows.push(...(asksContent(criteria) ? await withoutHidden(caller, some) : some));
    if (rows.length > size) break;
  }
  const positions = rows.map(({ position }) => position);
  return loadPage(caller, positions, size, (part) => loadProposals(caller, part));
}

/** A match would tell what a hidden patch names, or what its reference is. */
function asksContent({ reference, resource }: ProposalCriteria): boolean {
  return reference !== undefined || (resource?.kind === 'tree' && resource.pattern.length > 0);
}

/** To a monitor, whatever it can still judge is pending, so the views' own index of outcomes will not do. */
async function* matchingAsMonitor(
  { workspace, principal }: Caller,
  search: ProposalSearch,
): AsyncGenerator<ProposalRow[]> {
  const { open, firstUndecided } = await workspace.ledger.read((state, time) => ({
    open: openTo(principal.id, state, time, -1, Infinity),
    firstUndecided: state.undecided.keys().next().value ?? search.size,
  }));
  const { status, code, ...rest } = search;
  if (status === 'PENDING')
    rest.from = Math.max(rest.from, Math.min(open[0] ?? firstUndecided, firstUndecided));
  const veiled = new Set(open);
  for await (const rows of matchingProposals(workspace.views, rest)) {
    yield rows.filter((row) => {
      const seen = veiled.has(row.position) ? { status: 'PENDING', code: null } : row;
      return (status ?? seen.status) === seen.status && (code ?? seen.code) === seen.code;
    });
  }
}

/** All of a filter but its times, which become a range of positions. */
export function criteriaOf({ workspace }: Caller, filter: ProposalFilter): ProposalCriteria {
  const { resource, attempt, grant, ...rest } = withoutNulls(filter);
  const positionOf = (id: string | undefined): number | undefined =>
    id === undefined ? undefined : (toPosition(id) ?? -1);
  return {
    ...rest,
    redactedReference: rest.reference && workspace.ledger.redactor().text(rest.reference),
    attempt: positionOf(attempt),
    grant: positionOf(grant),
    resource: resource === undefined ? undefined : refusingAt('resource', () => parseResource(resource)),
  };
}

/** Narrows a search to what the caller may see; undefined if that leaves nothing. */
function narrowedToVisible(caller: Caller, criteria: ProposalCriteria): ProposalCriteria | undefined {
  if (seesAllProposals(caller)) return criteria;
  const { principal } = caller;
  const isMonitor = hasRole(principal, 'MONITOR');
  // A drill tests nobody who can tell that it is one, and no drill has an attempt, a grant or a reviewer.
  const telling = isMonitor ? (['drill', 'attempt', 'grant', 'reviewer'] as const) : (['drill'] as const);
  const refused = telling.find((field) => criteria[field] !== undefined);
  if (refused)
    throw new Refusal('FORBIDDEN', `Searching by "${refused}" needs the role OPERATOR, AUDITOR or REVIEWER.`);
  if (isMonitor) return { ...criteria, monitor: principal.id };
  return (criteria.agent ?? principal.id) === principal.id
    ? { ...criteria, agent: principal.id, drill: false }
    : undefined;
}
