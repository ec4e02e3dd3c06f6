import { hash } from 'node:crypto';
import type { DataOf } from '@docket/events';
import { endOfOverlap } from '../model/keys';
import type { Principal, WorkspaceState } from '../model/state';

export function hashKey(keySalt: string, key: string): string {
  return hash('sha256', keySalt + key, 'hex');
}

/** Whose present key this is, unless it opens nothing any more. */
export function ownerOfKey(state: WorkspaceState, key: string): Principal | undefined {
  const keyHash = hashKey(state.keySalt, key);
  const owner = unrevokedHolderOf(state, keyHash);
  return owner?.keyHash === keyHash ? owner : undefined;
}

/** What to record of a secret that was seen, if it is a key that has not been flagged yet, or is in its overlap. */
export function exposureOf(
  state: WorkspaceState,
  key: string,
  time: string,
): DataOf<'KeyExposed'> | undefined {
  const keyHash = hashKey(state.keySalt, key);
  const owner = unrevokedHolderOf(state, keyHash);
  if (!owner) return undefined;
  if (owner.keyHash === keyHash)
    return owner.keyExposedAt === undefined ? { principal: owner.id } : undefined;
  return endOfOverlap(state, owner, time) === undefined ? undefined : { principal: owner.id, previous: true };
}

/** The principals whose key is flagged for replacement. */
export function exposedKeysOf({ principals }: WorkspaceState): string[] {
  return [...principals.values()].flatMap(({ id, keyExposedAt, ownStanding }) =>
    keyExposedAt === undefined || ownStanding === 'REVOKED' ? [] : id,
  );
}

function unrevokedHolderOf(state: WorkspaceState, keyHash: string): Principal | undefined {
  const holder = state.principals.get(state.principalIdByKeyHash.get(keyHash) ?? '');
  return holder?.ownStanding === 'REVOKED' ? undefined : holder;
}
