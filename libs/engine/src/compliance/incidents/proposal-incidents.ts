import type { IncidentSummary } from '@docket/contract';
import { sessionKeyOf, type LedgerEvent } from '@docket/events';
import { hasPeriod, type Calendar, type IncidentStatus } from '@docket/kernel';
import { sessionByKey } from '@docket/views';
import { pageSize, startPosition, loadPage, type Page, type PageArgs } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';
import { loadIncidents } from './load-incidents';
import { Selection } from './selection';

/** The incidents whose scopes take in a proposal. It tries each scope on the proposal, and reads no timeline. */
export async function incidentsOfProposal(
  caller: Caller,
  proposal: number,
  page: PageArgs,
): Promise<Page<IncidentSummary>> {
  const { ledger, limits } = caller.workspace;
  const from = startPosition(page);
  const events = (await ledger.history.eventsOf([proposal], ledger.size)).get(proposal) ?? [];
  const session = await sessionOf(caller, events[0]);
  const ids = await ledger.read(({ incidents }) =>
    [...incidents].flatMap(([id, status]) =>
      id >= from && holds(status, events, session, ledger.calendar) ? [id] : [],
    ),
  );
  return loadPage(caller, ids, pageSize(page, limits), (part) => loadIncidents(caller, part));
}

/** Where its session begins. The views are asked only if some incident names a session. */
async function sessionOf(
  { workspace }: Caller,
  submitted: LedgerEvent | undefined,
): Promise<number | undefined> {
  const { name, ledger, projector, views } = workspace;
  const key = submitted && sessionKeyOf(submitted);
  if (!key || ![...ledger.unsettledState.incidents.values()].some(({ scope }) => scope.sessions))
    return undefined;
  await projector.reach(submitted.position + 1);
  return (await sessionByKey(views, name, key))?.opened;
}

function holds(
  { scope, evidence, closing }: IncidentStatus,
  events: LedgerEvent[],
  session: number | undefined,
  calendar: Calendar,
): boolean {
  const [submitted] = events;
  if (!submitted) return false;
  if (scope.proposals.includes(submitted.position)) return true;
  if (scope.sessions?.includes(session ?? -1) && submitted.position < (closing ?? Infinity)) return true;
  if (events.some(({ position }) => evidence.includes(position))) return true;
  if (!hasPeriod(scope) || submitted.time < calendar.timeMeantBy(scope.since ?? '')) return false;
  const until = scope.until && calendar.timeMeantBy(scope.until);
  const selection = new Selection({ ...scope, until }, closing ?? Infinity);
  selection.add(submitted);
  return selection.positions.length > 0;
}
