import type { Principal } from '@docket/contract';
import { standingOf, versionOf, type WorkspaceState } from '@docket/kernel';

export function principalView(state: WorkspaceState, id: string): Principal | null {
  const principal = state.principals.get(id);
  if (!principal) return null;
  const { roles, groups, ownStanding, mode, runtime, family, source, publicKey, keyDisabledAt } = principal;
  const standing = standingOf(state, principal);
  const keyExposedAt = ownStanding === 'REVOKED' ? undefined : principal.keyExposedAt;
  return {
    id,
    version: versionOf(state, `principal:${id}`),
    roles,
    groups,
    standing,
    ownStanding,
    mode,
    runtime,
    family,
    source,
    publicKey,
    keyExposedAt,
    keyDisabledAt,
  };
}
