import type { IncidentSummary } from '@docket/contract';
import type { LedgerEvent } from '@docket/events';
import { hasPeriod, type Calendar, type IncidentStatus } from '@docket/kernel';
import { pageSize, startPosition, loadPage, type Page, type PageArgs } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';
import { loadIncidents } from './load-incidents';
import { Selection } from './selection';

/** The incidents whose timelines hold a proposal. It tries each scope on the proposal, and reads no timeline. */
export async function incidentsOfProposal(
  caller: Caller,
  proposal: number,
  page: PageArgs,
): Promise<Page<IncidentSummary>> {
  const { ledger, limits } = caller.workspace;
  const from = startPosition(page);
  const events = (await ledger.history.eventsOf([proposal], ledger.size)).get(proposal) ?? [];
  const ids = await ledger.read(({ incidents }) =>
    [...incidents].flatMap(([id, status]) =>
      id >= from && holds(status, events, ledger.calendar) ? [id] : [],
    ),
  );
  return loadPage(caller, ids, pageSize(page, limits), (part) => loadIncidents(caller, part));
}

function holds(
  { scope, evidence, closing }: IncidentStatus,
  events: LedgerEvent[],
  calendar: Calendar,
): boolean {
  const [submitted] = events;
  if (!submitted) return false;
  if (scope.proposals.includes(submitted.position)) return true;
  if (events.some(({ position }) => evidence.includes(position))) return true;
  if (!hasPeriod(scope) || submitted.time < calendar.timeMeantBy(scope.since ?? '')) return false;
  const until = scope.until && calendar.timeMeantBy(scope.until);
  const selection = new Selection({ ...scope, until }, closing ?? Infinity);
  selection.add(submitted);
  return selection.positions.length > 0;
}
