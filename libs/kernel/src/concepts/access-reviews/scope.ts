import { badInputAt, GROUP_PREFIX, refusingAt, type DataOf } from '@docket/events';
import { roleRowId, type AccessScope, type OpenAccessReview } from '../../model/access-review-book';
import { isHeldBy } from '../../model/grant-book';
import { requirePrincipal, type WorkspaceState } from '../../model/state';
import { placesOf } from '../../rules/grants/rule';
import { granteesOf } from '../../rules/grants/rule-index';
import { parseResource, resourcesOverlap } from '../../rules/resources/resource';

type Listing = Omit<DataOf<'AccessRowsListed'>, 'accessReview'>;

/** A principal stands for its roles and all the grants that bind it, and a group for the grants to it. */
export function accessInScope(state: WorkspaceState, scope: AccessScope, time: string, after = -1): Listing {
  const { holders, resource: text, kinds } = scope;
  const resource = text === undefined ? undefined : refusingAt('resource', () => parseResource(text));
  const grantees = holders.flatMap((holder, index) =>
    holder.startsWith(GROUP_PREFIX)
      ? holder
      : granteesOf(refusingAt(['holders', index], () => requirePrincipal(state, holder))),
  );
  const grants = [
    ...state.grants.heldBy(holders.length > 0 ? [...new Set(grantees)] : undefined, time),
  ].filter(
    (grant) =>
      grant.id > after &&
      kinds.includes(grant.effect) &&
      (!resource || placesOf(grant).some((place) => resourcesOverlap(resource, place))),
  );
  const roles = (kinds.includes('ROLE') ? [...state.principals.values()] : [])
    .filter(
      ({ id, ownStanding }) => ownStanding !== 'REVOKED' && (holders.length === 0 || holders.includes(id)),
    )
    .flatMap(({ id, roles: held }) => [...new Set(held)].map((role) => ({ principal: id, role })));
  return { grants: grants.map(({ id }) => id), roles };
}

/** How many grants and roles in a review's scope have no row, because they were given after its start. */
export function countGivenSince(state: WorkspaceState, review: OpenAccessReview, time: string): number {
  const { grants, roles } = accessInScope(state, review.scope, time, review.id);
  return (
    grants.filter((grant) => !review.rowOfGrant(grant)).length +
    roles.filter((role) => !review.row(roleRowId(role))).length
  );
}

/** A mistyped group would leave its grants out of a review that seems to cover them. */
export function checkGroupsExist(state: WorkspaceState, holders: readonly string[]): void {
  for (const [index, holder] of holders.entries()) {
    if (!holder.startsWith(GROUP_PREFIX)) continue;
    const group = holder.slice(GROUP_PREFIX.length);
    const isKnown =
      [...(state.grants.issuedTo(holder)?.grants ?? [])].some((grant) => isHeldBy(grant, holder)) ||
      [...state.principals.values()].some(({ groups }) => groups.includes(group));
    if (!isKnown) throw badInputAt(['holders', index], `the group ${group} has no member and no grant`);
  }
}
