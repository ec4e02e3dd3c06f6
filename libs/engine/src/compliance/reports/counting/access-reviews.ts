import type { LedgerEvent } from '@docket/events';
import { RowStatuses, type AccessTally } from '@docket/kernel';
import type { Count, Counter } from './counter';
import { LISTED } from './tally';

type Status = 'closed' | 'cancelled' | 'open';

/** The access reviews that were open at some time in the period, as they stood at its end. */
export function countAccessReviews({ pin, state, tally }: Count): Counter {
  if (pin.incident !== undefined) return { add: () => undefined };
  const ended = new Map<number, { status: Status; counted: LedgerEvent<'AccessReviewCounted'> }>();
  /** By principal and role: the review that left it to the identity provider, until it is gone or kept after all. */
  const rolesLeft = new Map<string, Map<string, number>>();
  const keptRoles = new Map<number, Set<string>>();
  let ending: Status = 'closed';
  let lastClosedBefore: number | undefined;

  function followRoles({ type, data }: LedgerEvent): void {
    if (type === 'PersonIdentified') {
      const left = rolesLeft.get(data.principal);
      for (const role of left?.keys() ?? [])
        if (!data.roles.some((held) => held === role)) left?.delete(role);
    } else if (type === 'ObserverTransitioned' && data.to === 'REVOKED') {
      rolesLeft.delete(data.subject);
    } else if (type === 'AccessDecided') {
      const kept = keptRoles.get(data.accessReview) ?? new Set<string>();
      for (const row of data.rows.filter((id) => id.includes('/')))
        kept[data.verdict === 'KEEP' ? 'add' : 'delete'](row);
      keptRoles.set(data.accessReview, kept);
    }
  }

  function noteClosing({ position, data }: LedgerEvent<'AccessReviewCounted'>): void {
    for (const [principal = '', role = ''] of [...(keptRoles.get(data.accessReview) ?? [])].map((id) =>
      id.split('/'),
    ))
      rolesLeft.get(principal)?.delete(role);
    for (const { principal, role } of data.rolesLeft)
      rolesLeft.set(principal, (rolesLeft.get(principal) ?? new Map<string, number>()).set(role, position));
  }

  function countReview(
    id: number,
    status: Status,
    position: number,
    { counts, reviewers }: AccessTally,
  ): void {
    tally.list('access/all', id);
    tally.count(`access/${status}`, position);
    if (status === 'closed')
      for (const name of ['kept', 'ended', 'undecided', 'noReviewer', 'keptByGiver'] as const)
        if (counts[name] > 0) tally.count(`access/${name}`, position, counts[name]);
    if (tally.valueOf('access/all') > LISTED) return;
    const key = `access/each/${id}`;
    tally.count(`${key}/${status}`, position);
    for (const name of ['kept', 'ended', 'toEnd', 'gone', 'undecided'] as const)
      tally.count(`${key}/${name}`, position, counts[name]);
    for (const { principal, kept, rejected } of reviewers) {
      tally.count(`${key}/by/${principal}/kept`, position, kept);
      tally.count(`${key}/by/${principal}/rejected`, position, rejected);
    }
  }

  return {
    add(event, isInside) {
      if (event.position >= state.size) return;
      followRoles(event);
      if (event.type === 'AccessReviewClosed') ending = 'closed';
      if (event.type === 'AccessReviewCancelled') ending = 'cancelled';
      if (event.type !== 'AccessReviewCounted') return;
      if (ending === 'closed') noteClosing(event);
      keptRoles.delete(event.data.accessReview);
      if (isInside) ended.set(event.data.accessReview, { status: ending, counted: event });
      else if (ending === 'closed') lastClosedBefore = event.position;
    },
    finish() {
      for (const [id, { status, counted }] of ended) countReview(id, status, counted.position, counted.data);
      for (const review of state.accessReviews.open())
        countReview(review.id, 'open', review.id, new RowStatuses(state, state.time).tally(review));
      for (const left of rolesLeft.values())
        for (const position of left.values()) tally.count('access/rolesLeft', position);
      if (lastClosedBefore !== undefined) tally.count('access/lastBefore', lastClosedBefore);
    },
  };
}
