import type { Role, Standing } from '@docket/events';
import type { Principal, WorkspaceState } from './state';

const INCLUDED_IN_ADMIN: readonly Role[] = ['OPERATOR', 'AUDITOR', 'REVIEWER'];

export function hasRole({ roles }: Pick<Principal, 'roles'>, role: Role): boolean {
  return roles.includes(role) || (roles.includes('ADMIN') && INCLUDED_IN_ADMIN.includes(role));
}

/** Admins, operators and auditors read all content and every tree, whatever their grants. */
export function readsEverything(principal: Pick<Principal, 'roles'>): boolean {
  return hasRole(principal, 'OPERATOR') || hasRole(principal, 'AUDITOR');
}

/** REVOKED outranks HALTED, which outranks SUSPENDED. */
export function standingOf(state: WorkspaceState, { ownStanding }: Principal): Standing {
  return state.halted && ownStanding !== 'REVOKED' ? 'HALTED' : ownStanding;
}

/** False for a name that is no principal's, such as a group's. */
export function isRevoked({ principals }: Pick<WorkspaceState, 'principals'>, id: string): boolean {
  return principals.get(id)?.ownStanding === 'REVOKED';
}
