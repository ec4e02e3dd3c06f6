// Which changes a reader may be told of. Even a bare signal has a time, which could give away a drill or a label.
import { catalogue, type EventType } from '@docket/events';
import {
  endOfOverlap,
  hasRole,
  keyStatusOf,
  readsEverything,
  type Principal,
  type WorkspaceState,
} from '@docket/kernel';
import { TOPICS } from '../../core/reading/topics';
import { readsAll, readsEvent } from '../../core/visibility/readers';
import { openTo } from '../../gate/proposals/visibility';

/** A reviewer is not shown these events, but reads the records that they change. */
const RECORDS_OF_REVIEWERS: EventType[] = [
  'PrincipalRegistered',
  'PrincipalUpdated',
  'KeyRotated',
  'KeyDisabled',
  'KeyExposed',
  'ModeSet',
  'RuntimeSet',
  'ObserverTransitioned',
  'GrantIssued',
  'GrantEnded',
  'GrantsForfeited',
  'AccessRowsListed',
  'AccessReviewCounted',
  'PolicySet',
  'MaturityChanged',
  'MessageRecorded',
  'SessionClosed',
];

export function followsWholeLedger(principal: Principal): boolean {
  return readsEverything(principal) || hasRole(principal, 'OBSERVER');
}

/** The events that concern a reader who does not follow the whole ledger. */
export function topicsFor(principal: Principal): string[] {
  const { id } = principal;
  const types = hasRole(principal, 'REVIEWER')
    ? [...Object.keys(catalogue).filter((type) => readsEvent(principal, type)), ...RECORDS_OF_REVIEWERS]
    : [];
  const own = [TOPICS.doneBy(id), TOPICS.putTo(id), TOPICS.importedFor(id), TOPICS.sessionClosed(id)];
  return [...own, ...types.map((type) => TOPICS.event(type, ''))];
}

/** Numbers that move with whatever else the reader may see change, such as by the mere passing of time. */
export function countsFor(
  principal: Principal,
  state: WorkspaceState,
  time: string,
  today: string,
): number[] {
  const { budgets, grants, incidents, pending } = state;
  const counts = [pending.loadOf(principal.id).proposals];
  if (readsAll(principal, 'grants'))
    counts.push(grants.mayHaveLapsed(time) ? grants.inForce(time).length : grants.size);
  if (readsEverything(principal))
    counts.push([...incidents.values()].filter(({ dueAt }) => dueAt !== undefined && today > dueAt).length);
  if (readsEverything(principal)) counts.push(budgets.sharesAt(time));
  for (const each of readsEverything(principal) ? state.principals.values() : [principal]) {
    if (each.keyExpiresAt === undefined && !each.previousKey) continue;
    const status = keyStatusOf(state, each, time);
    counts.push(
      ...[status === 'EXPIRING', status === 'EXPIRED', endOfOverlap(state, each, time) !== undefined].map(
        Number,
      ),
    );
  }
  if (hasRole(principal, 'MONITOR')) {
    // It learns of a decision only once it can no longer judge.
    const open = new Set(openTo(principal.id, state, time, -1, Infinity));
    const awaited = pending
      .all()
      .filter(({ id, wait, invited }) => wait && invited.includes(principal.id) && !open.has(id));
    counts.push(open.size, awaited.length);
  }
  return counts;
}
