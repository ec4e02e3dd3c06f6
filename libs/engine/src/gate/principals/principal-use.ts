import type { Principal, PrincipalUse } from '@docket/contract';
import type { StateAtTime } from '../../core/reading/read-state';
import type { KeyUses, LastUses } from '../../core/sign-in/key-uses';
import type { Workspace } from '../../core/workspaces/workspaces';
import { principalView } from './principal-view';

export interface PrincipalWithUse extends Omit<Principal, 'use'> {
  use?: () => Promise<PrincipalUse>;
}

/** Their uses are read once for all, and only if they are asked for. The past has none, so pass no `uses` for it. */
export function principalsWithUse(
  workspace: Workspace,
  { state, time }: StateAtTime,
  ids: string[],
  uses: KeyUses | undefined,
): PrincipalWithUse[] {
  let reading: Promise<LastUses> | undefined;
  return ids.flatMap((id) => {
    const [view, principal] = [principalView(state, id, time), state.principals.get(id)];
    if (!view || !principal) return [];
    const { keyHash, keyIssuedAt, previousKey } = principal;
    const use = async (from: KeyUses): Promise<PrincipalUse> => {
      const last = await (reading ??= from.read(workspace, ids));
      return {
        lastAt: last.of(id),
        keyLastAt: keyIssuedAt && last.of(id, keyHash),
        previousKeyLastAt: previousKey && last.of(id, previousKey.keyHash),
        knownSince: last.knownSince,
      };
    };
    return { ...view, use: uses && (() => use(uses)) };
  });
}
