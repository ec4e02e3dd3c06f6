import { sessionKeyOf, startsOf, TREE_ORDERS, type IncidentScope } from '@docket/events';
import { Calendar, hasPeriod } from '@docket/kernel';
import { matchingActs } from '@docket/views';
import type { Workspace } from '../../core/workspaces/workspaces';
import { conversationsAround, wholeSessions } from './conversations';
import type { IncidentRecord } from './incident-view';
import { inOrder, leafOf, readInPages } from './leaves';
import { Selection } from './selection';

const SCANS_KEPT = 4;
const ORDERS = [...TREE_ORDERS, 'TreeFrozen', 'TreeThawed'];

interface Scan {
  selection: Selection;
  /** Resolves with the next position to read. */
  reached: Promise<number>;
}

/** Paging through a timeline would otherwise read its period again for each page. They hold no content. */
const scansByWorkspace = new WeakMap<Workspace, Map<string, Scan>>();

export interface Steps {
  /** The events that the scope takes in. */
  inScope: number[];
  /** Those, and the conversation around the proposals among them. */
  all: () => Promise<number[]>;
}

/** The steps of an incident's timeline, among the first `size` events. */
export async function findSteps(
  workspace: Workspace,
  incidentRecord: IncidentRecord,
  size: number,
  pace: () => Promise<void>,
): Promise<Steps> {
  const { opening, scope, closing } = incidentRecord;
  const reading = { workspace, size, end: closing?.position ?? size, pace };
  const cited = opening.type === 'IncidentRaised' ? [opening.data.transition, ...opening.data.evidence] : [];
  const starts = [...scope.proposals];
  for await (const page of readInPages(workspace, cited)) starts.push(...page.map(leafOf).flatMap(startsOf));
  const named = [
    ...(await workspace.ledger.history.eventsOf(starts, size)).values(),
    incidentRecord.events,
  ].flat();
  const period = hasPeriod(scope)
    ? await scanPeriod(workspace, scope, closing?.position, size, pace)
    : undefined;
  const positions = named
    .map(({ position }) => position)
    .concat(await wholeSessions(reading, scope.sessions ?? []));
  const aftermath = await aftermathOf(workspace, positions, size);
  const isSeen = (position: number): boolean => position < size;
  const found = inOrder([...cited, ...positions, ...aftermath, ...(period?.positions.filter(isSeen) ?? [])]);
  const trees = new Set([
    ...scope.trees,
    ...(period?.trees ?? []),
    ...named.flatMap(({ type, data }) => (type === 'ProposalSubmitted' ? (data.tree ?? []) : [])),
  ]);
  const since = period && scope.since ? await workspace.ledger.history.sizeBefore(scope.since, size) : 0;
  // Past the scope's `until` too, since putting things right comes after what went wrong.
  const range = { from: Math.min(period ? since : size, found[0] ?? size), to: Math.min(size, reading.end) };
  const inScope = inOrder(
    found.concat(await ordersOn(workspace, period?.isOfEveryone ? 'all' : trees, range)),
  );
  const inSessions = named
    .flatMap((event) => (event.type === 'ProposalSubmitted' && sessionKeyOf(event) ? event.position : []))
    .concat(period?.inSessions.filter(isSeen) ?? []);
  return {
    inScope,
    all: async () => inOrder(inScope.concat(await conversationsAround(reading, inSessions))),
  };
}

async function ordersOn(
  { name, views, projector }: Workspace,
  trees: Set<string> | 'all',
  range: { from: number; to: number },
): Promise<number[]> {
  const subjects = trees === 'all' ? [undefined] : [...trees].map((tree) => `tree:${tree}`);
  if (subjects.length > 0) await projector.reach(range.to);
  const found: number[] = [];
  for (const subject of subjects) {
    const search = { workspace: name, subject, types: ORDERS, ...range, newestFirst: false };
    for await (const positions of matchingActs(views, search)) found.push(...positions);
  }
  return found;
}

/** The findings and stops that these events brought at once. They name no proposal, and so are in no events. */
async function aftermathOf(workspace: Workspace, positions: number[], size: number): Promise<number[]> {
  const causes = new Set(positions);
  const found: number[] = [];
  // A command's conclusions follow one another, so it reads on until each command ends.
  for (let last = positions; last.length > 0;) {
    const next = last
      .map((position) => position + 1)
      .filter((position) => position < size && !causes.has(position));
    last = [];
    for await (const page of readInPages(workspace, next)) {
      for (const { position, type, cause = -1 } of page.map(leafOf)) {
        if (!causes.has(cause)) continue;
        last.push(position);
        if (type === 'FindingRaised' || type === 'ObserverTransitioned') found.push(position);
      }
    }
  }
  return found;
}

async function scanPeriod(
  workspace: Workspace,
  scope: IncidentScope,
  closedAt: number | undefined,
  size: number,
  pace: () => Promise<void>,
): Promise<Selection> {
  const { history, unsettledState } = workspace.ledger;
  const scans = scansByWorkspace.get(workspace) ?? new Map<string, Scan>();
  scansByWorkspace.set(workspace, scans);
  // After a restore from backup, the same positions hold other events.
  const until = scope.until && Calendar.of(unsettledState).timeMeantBy(scope.until);
  const key = JSON.stringify([unsettledState.origin, scope, until, closedAt]);
  const { selection, reached } = scans.get(key) ?? {
    selection: new Selection({ ...scope, until }, closedAt ?? Infinity),
    reached: Promise.resolve(0),
  };
  const reaching = reached.then(async (next) => {
    const from = Math.max(next, scope.since === undefined ? 0 : await history.sizeBefore(scope.since, size));
    for await (const page of history.scan(from, size)) {
      for (const stored of page) selection.add(leafOf(stored));
      await pace();
    }
    return Math.max(next, size);
  });
  scans.delete(key);
  scans.set(key, { selection, reached: reaching });
  for (const oldest of [...scans.keys()].slice(0, -SCANS_KEPT)) scans.delete(oldest);
  await reaching.catch((error: unknown) => {
    scans.delete(key);
    throw error;
  });
  return selection;
}
