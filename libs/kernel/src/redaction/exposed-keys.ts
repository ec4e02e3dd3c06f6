import { hash } from 'node:crypto';
import type { Principal, WorkspaceState } from '../model/state';

export function hashKey(keySalt: string, key: string): string {
  return hash('sha256', keySalt + key, 'hex');
}

/** Whose key this is, unless it opens nothing any more. */
export function ownerOfKey(state: WorkspaceState, key: string): Principal | undefined {
  const owner = state.principals.get(state.principalIdByKeyHash.get(hashKey(state.keySalt, key)) ?? '');
  return owner?.ownStanding === 'REVOKED' ? undefined : owner;
}

/** The principals whose key is flagged for replacement. */
export function exposedKeysOf({ principals }: WorkspaceState): string[] {
  return [...principals.values()].flatMap(({ id, keyExposedAt, ownStanding }) =>
    keyExposedAt === undefined || ownStanding === 'REVOKED' ? [] : id,
  );
}
