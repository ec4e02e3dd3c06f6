// When a principal's view of a tree last changed for any other reason than a patch. No decision reads this.
import type { GrantTerms } from '@docket/events';
import type { Principal, WorkspaceState } from '../../model/state';
import { lastChanges, noteChange, versionOf, type Thing } from '../../model/versions';
import { foldName } from '../resources/names';
import { WILDCARD } from '../resources/pattern';
import { parseResource } from '../resources/resource';
import { granteesOf } from './rule-index';

/** Call when a grant is issued, ends or is found to have expired. */
export function noteReadGrant(
  state: WorkspaceState,
  { to, access, resource }: GrantTerms,
  position: number,
): void {
  const place = access.includes('READ') ? parseResource(resource) : undefined;
  if (place?.kind === 'tree') noteChange(state, readsOf(to, place.tree), 'grants', position);
}

/** The position of the last change to its grants of READ on the tree, or to its roles or groups; or of an erasure. */
export function viewVersionOf(state: WorkspaceState, principal: Principal, tree: string): number {
  return Math.max(
    state.lastErasure ?? 0,
    ...lastChanges(state, `principal:${principal.id}`, ['profile']),
    ...granteesOf(principal).flatMap((to) =>
      [tree, WILDCARD].map((name) => versionOf(state, readsOf(to, name))),
    ),
  );
}

/** In any spelling, as a DENY matches. */
function readsOf(grantee: string, tree: string): Thing {
  return `reads:${foldName(grantee)}/${foldName(tree)}`;
}
