import type { Principal } from '@docket/contract';
import { endOfOverlap, keyStatusOf, standingOf, versionOf, type WorkspaceState } from '@docket/kernel';

export function principalView(
  state: WorkspaceState,
  id: string,
  time: string = state.time,
): Principal | null {
  const principal = state.principals.get(id);
  if (!principal) return null;
  const { roles, groups, owner, ownStanding, mode, runtime, family, source, publicKey } = principal;
  const { keyIssuedAt, keyExpiresAt, keyDisabledAt } = principal;
  const standing = standingOf(state, principal);
  const keyExposedAt = ownStanding === 'REVOKED' ? undefined : principal.keyExposedAt;
  return {
    id,
    version: versionOf(state, `principal:${id}`),
    roles,
    groups,
    owner,
    ownerStanding: state.principals.get(owner ?? '')?.ownStanding,
    standing,
    ownStanding,
    mode,
    runtime,
    family,
    source,
    publicKey,
    keyStatus: keyStatusOf(state, principal, time),
    keyIssuedAt,
    keyExpiresAt,
    keyExposedAt,
    keyDisabledAt,
    previousKeyWorksUntil: endOfOverlap(state, principal, time),
  };
}
