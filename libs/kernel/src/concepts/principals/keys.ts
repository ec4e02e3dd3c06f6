import { badInputAt, Refusal, SERVER_ACTOR, type Conclusion } from '@docket/events';
import { Calendar } from '../../model/calendar';
import type { Decider } from '../../model/decider';
import { hasKeyExpired, withTerms } from '../../model/keys';
import { refuseIfPerson } from '../../model/people';
import { requirePrincipal, updatePrincipal, type Principal, type WorkspaceState } from '../../model/state';
import { secondsAfter } from '../../model/time';
import { lastChanges } from '../../model/versions';
import { refuseIfLastAdmin, requireUnrevoked } from '../standing/standing';

export const keys: Decider<'KeyRotated' | 'KeyDisabled' | 'KeyExposed'> = {
  allow: {
    KeyRotated: ['ADMIN', SERVER_ACTOR],
    KeyDisabled: ['ADMIN'],
    KeyExposed: [SERVER_ACTOR],
  },
  decide: {
    KeyRotated(state, { time, data }) {
      const principal = requireUnrevoked(state, data.principal);
      refuseIfPerson(principal);
      checkKeyIsNew(state, data.keyHash);
      if (data.keyExpiresAt === undefined && hasKeyExpired(state, principal, time)) {
        const problem = `the old key expired at ${principal.keyExpiresAt}, so say when the new one expires, or that it never does`;
        throw badInputAt(['keyExpiresAt'], problem);
      }
      checkExpiry(state, data.keyExpiresAt, time, principal);
      return data.overlapSeconds && principal.keyExposedAt !== undefined ? endOverlap(principal) : [];
    },
    KeyDisabled(state, { data }) {
      const principal = requirePrincipal(state, data.principal);
      refuseIfPerson(principal);
      if (principal.keyDisabledAt !== undefined)
        throw new Refusal('CONFLICT', `The key of ${principal.id} was already disabled.`, {
          changes: lastChanges(state, `principal:${principal.id}`, ['key']),
        });
      refuseIfLastAdmin(state, principal);
      return [];
    },
    // The present key goes on working, or whoever had seen the only admin's could lock everyone out.
    KeyExposed(state, { data }) {
      const principal = requireUnrevoked(state, data.principal);
      return data.previous ? endOverlap(principal) : [];
    },
  },
  evolve: {
    KeyRotated(state, { time, data }) {
      const { principal: id, keyHash, overlapSeconds } = data;
      dropPreviousKey(state, id);
      const old = requirePrincipal(state, id);
      const previousKey =
        overlapSeconds && old.keyDisabledAt === undefined
          ? {
              keyHash: old.keyHash,
              overlapEndsAt: secondsAfter(time, overlapSeconds),
              expiresAt: old.keyExpiresAt,
            }
          : undefined;
      if (!previousKey) state.principalIdByKeyHash.delete(old.keyHash);
      state.principalIdByKeyHash.set(keyHash, id);
      state.principals.set(id, {
        ...withTerms(old, data),
        keyHash,
        keyIssuedAt: time,
        previousKey,
        keyExposedAt: undefined,
        keyDisabledAt: undefined,
      });
    },
    KeyDisabled(state, { time, data: { principal } }) {
      dropPreviousKey(state, principal);
      state.principalIdByKeyHash.delete(requirePrincipal(state, principal).keyHash);
      updatePrincipal(state, principal, { keyExposedAt: undefined, keyDisabledAt: time });
    },
    KeyExposed(state, { time, data }) {
      if (!data.previous) updatePrincipal(state, data.principal, { keyExposedAt: time });
    },
    KeyOverlapEnded: (state, { data }) => dropPreviousKey(state, data.principal),
    ObserverTransitioned(state, { data }) {
      if (data.to === 'REVOKED') dropPreviousKey(state, data.subject);
    },
  },
};

export function checkKeyIsNew(state: WorkspaceState, keyHash: string): void {
  if (state.principalIdByKeyHash.has(keyHash)) throw new Refusal('CONFLICT', 'That key is already in use.');
}

/** `holder` is the principal as it stands, unless it is new. */
export function checkExpiry(
  state: WorkspaceState,
  expiresAt: string | null | undefined,
  time: string,
  holder?: Principal,
): void {
  if (!expiresAt) return;
  if (expiresAt <= Calendar.of(state).dateOf(time))
    throw badInputAt(['keyExpiresAt'], 'that time has already passed');
  if (holder) refuseIfLastAdmin(state, holder, ', so its key must not expire');
}

function endOverlap({ id }: Principal): Conclusion[] {
  return [{ type: 'KeyOverlapEnded', data: { principal: id } }];
}

function dropPreviousKey(state: WorkspaceState, id: string): void {
  const { previousKey } = requirePrincipal(state, id);
  if (!previousKey) return;
  state.principalIdByKeyHash.delete(previousKey.keyHash);
  updatePrincipal(state, id, { previousKey: undefined });
}
