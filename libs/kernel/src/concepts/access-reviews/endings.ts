import type { Role } from '@docket/events';
import type { OpenAccessReview } from '../../model/access-review-book';
import type { Grant } from '../../model/grant-book';
import { isPerson } from '../../model/people';
import { requirePrincipal, type Principal, type WorkspaceState } from '../../model/state';
import type { RowStatuses } from './row-status';

export interface RoleEnding {
  principal: Principal;
  rejected: Role[];
  remaining: Role[];
  /**
   * A principal cannot be without a role, so one that loses them all is revoked. Only the identity provider can
   * take one role of several from a person who signs in.
   */
  way: 'UPDATE' | 'REVOKE' | 'PROVIDER';
}

/** What was rejected and is still held. */
export function endingsOf(
  state: WorkspaceState,
  review: OpenAccessReview,
  statuses: RowStatuses,
): { grants: Grant[]; roles: RoleEnding[] } {
  const grants: Grant[] = [];
  const rejectedRoles = new Map<string, Role[]>();
  for (const row of review.rows()) {
    if (row.decision?.verdict !== 'END' || statuses.statusOf(row) !== 'TO_END') continue;
    if (row.kind === 'ROLE')
      rejectedRoles.set(row.holder, [...(rejectedRoles.get(row.holder) ?? []), row.role]);
    else grants.push(statuses.grantInForce(row) as Grant);
  }
  const roles = [...rejectedRoles].map(([id, rejected]): RoleEnding => {
    const principal = requirePrincipal(state, id);
    const remaining = principal.roles.filter((role) => !rejected.includes(role));
    const partly = isPerson(principal) ? 'PROVIDER' : 'UPDATE';
    return { principal, rejected, remaining, way: remaining.length === 0 ? 'REVOKE' : partly };
  });
  return { grants, roles };
}
