// When keys stop working. An expiry is a date of the calendar, and an overlap runs on the ledger's time.
import { Calendar, type ClockState } from './calendar';
import { isPerson } from './people';
import type { Principal, WorkspaceState } from './state';

export type KeyStatus = 'WORKING' | 'EXPIRING' | 'EXPIRED' | 'DISABLED';

const WARNING_MS = 14 * 86_400_000;
/** A key that is meant to be short-lived would otherwise warn from its first moment. */
const WARNING_SHARE = 1 / 4;

/** The ledger's time at which the principal's present or previous key stops working. Undefined is never. */
export function endOfKey(state: ClockState, principal: Principal, keyHash: string): string | undefined {
  const { keyExpiresAt, previousKey } = principal;
  const timeOf = (date: string | undefined): string | undefined => date && Calendar.of(state).timeOf(date);
  if (previousKey?.keyHash !== keyHash) return timeOf(keyExpiresAt);
  return [previousKey.overlapEndsAt, timeOf(previousKey.expiresAt), timeOf(keyExpiresAt)].sort()[0];
}

/** Undefined unless a previous key works at that time. */
export function endOfOverlap(state: ClockState, principal: Principal, time: string): string | undefined {
  const end = principal.previousKey && endOfKey(state, principal, principal.previousKey.keyHash);
  return end !== undefined && time < end ? end : undefined;
}

export function hasKeyExpired(state: ClockState, principal: Principal, time: string): boolean {
  const end = endOfKey(state, principal, principal.keyHash);
  return end !== undefined && end <= time;
}

/** Undefined for a person, who has no key. */
export function keyStatusOf(state: ClockState, principal: Principal, time: string): KeyStatus | undefined {
  if (isPerson(principal)) return undefined;
  if (principal.keyDisabledAt !== undefined) return 'DISABLED';
  const end = endOfKey(state, principal, principal.keyHash);
  if (end === undefined) return 'WORKING';
  if (end <= time) return 'EXPIRED';
  const lifeMs = Date.parse(end) - Date.parse(principal.keyIssuedAt ?? time);
  const leftMs = Date.parse(end) - Date.parse(time);
  return leftMs <= Math.min(WARNING_MS, lifeMs * WARNING_SHARE) ? 'EXPIRING' : 'WORKING';
}

/** The ids of the unrevoked principals whose key is so, the earliest expiry first. */
export function keysThatAre(state: WorkspaceState, status: 'EXPIRING' | 'EXPIRED', time: string): string[] {
  return [...state.principals.values()]
    .filter((each) => each.keyExpiresAt !== undefined && each.ownStanding !== 'REVOKED')
    .filter((each) => keyStatusOf(state, each, time) === status)
    .sort((a, b) => Date.parse(a.keyExpiresAt ?? '') - Date.parse(b.keyExpiresAt ?? ''))
    .map(({ id }) => id);
}

/** The principal with what an input says of it. A field that is left out stays, and null clears one. */
export function withTerms(
  principal: Principal,
  terms: { owner?: string | null; keyExpiresAt?: string | null },
): Principal {
  const { owner = principal.owner, keyExpiresAt = principal.keyExpiresAt } = terms;
  return { ...principal, owner: owner ?? undefined, keyExpiresAt: keyExpiresAt ?? undefined };
}
