import { count, plural } from '../../ui/format';
import type { Party, Review, Row } from './queries';

const VERBS = { READ: 'read', ADD: 'add', REPLACE: 'change', REMOVE: 'remove', CALL: 'call' };
const KINDS = { ALLOW: 'grants that allow', DENY: 'grants that deny', ROLE: 'roles' };

const listed = (names: string[]): string => new Intl.ListFormat('en-GB').format(names);

export function titleOf({ id, title }: Review): string {
  return title ?? `Access review ${id}`;
}

export function holderInWords({ id, name }: Party): string {
  return id.startsWith('group:') ? `The group ${id.slice('group:'.length)}` : name;
}

/** What comes between the holder and the resource. */
export function rightInWords({ kind, role, grant }: Row): string {
  if (!grant) return `Has the role ${role?.toLowerCase()}`;
  return `${kind === 'DENY' ? 'May not' : 'May'} ${listed(grant.access.map((access) => VERBS[access]))}`;
}

export function scopeInWords({ kinds, holders, resource }: Review): string {
  const hasGrants = kinds.includes('ALLOW') && kinds.includes('DENY');
  const what = hasGrants
    ? ['grants', ...(kinds.includes('ROLE') ? ['roles'] : [])]
    : kinds.map((kind) => KINDS[kind]);
  return `All ${listed(what)}${holders.length > 0 ? ` of ${listed(holders)}` : ''}${resource ? ` on ${resource}` : ''}`;
}

export function countsInWords({ status, counts }: Review): string {
  const parts: [number, string][] = [
    [counts.kept, 'kept'],
    [counts.ended, 'ended'],
    [counts.toEnd, status === 'OPEN' ? 'to end' : 'rejected but still held'],
    [counts.gone, 'gone meanwhile'],
    [counts.undecided, status === 'OPEN' ? 'undecided' : 'not reviewed'],
  ];
  return parts
    .filter(([rows]) => rows > 0)
    .map(([rows, words]) => `${count(rows)} ${words}`)
    .join(', ');
}

/** The first paragraph is the answer. */
export function answerOn(review: Review, mayClose: boolean): string[] {
  const { status, counts, waitingForMe, givenSince } = review;
  const { rows, undecided, noReviewer, toEnd, keptByGiver } = counts;
  const verb = (rowCount: number, one: string, many: string): string => (rowCount === 1 ? one : many);
  if (status === 'CANCELLED')
    return [
      'This review was cancelled, and ended nothing.',
      `Of ${plural(rows, 'row')}: ${countsInWords(review)}.`,
    ];
  if (status === 'CLOSED')
    return [
      `Closed with ${countsInWords(review)}.`,
      noReviewer > 0 &&
        `Nobody could review ${plural(noReviewer, 'row')}, since nobody reviews their own access.`,
      toEnd > 0 && `${plural(toEnd, 'rejected role')} had to be taken away at the identity provider.`,
      keptByGiver > 0 &&
        `${plural(keptByGiver, 'grant')} ${verb(keptByGiver, 'was', 'were')} kept by whoever gave ${verb(keptByGiver, 'it', 'them')}.`,
    ].filter((text) => text !== false);

  const forOthers = undecided - noReviewer - waitingForMe;
  let lead = `Every row that can be decided has its verdict. ${mayClose ? 'Close the review' : 'An operator now closes the review'}${toEnd > 0 ? ` to end ${plural(toEnd, 'row')}` : ''}.`;
  if (forOthers > 0)
    lead = `${plural(forOthers, 'row')} ${verb(forOthers, 'waits', 'wait')} for a verdict from someone else.`;
  if (waitingForMe > 0)
    lead = `${plural(waitingForMe, 'row')} ${verb(waitingForMe, 'waits', 'wait')} for your verdict.`;
  return [
    lead,
    `Of ${plural(rows, 'row')}: ${countsInWords(review)}. Nothing ends until the review closes.`,
    noReviewer > 0 &&
      `Nobody may decide ${plural(noReviewer, 'row')}, since nobody reviews their own access. An admin can register another reviewer. Otherwise closing records ${verb(noReviewer, 'it', 'them')} as not reviewed.`,
    givenSince !== null &&
      givenSince > 0 &&
      `${plural(givenSince, 'grant or role', 'grants or roles')} ${verb(givenSince, 'was', 'were')} given after the start, and ${verb(givenSince, 'is', 'are')} left for the next review.`,
  ].filter((text) => text !== false);
}
