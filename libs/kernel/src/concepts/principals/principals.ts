import { Refusal, SERVER_ACTOR, type Profile, type Role } from '@docket/events';
import type { Decider } from '../../model/decider';
import { refuseIfPerson } from '../../model/people';
import { hasRole } from '../../model/permissions';
import { requirePrincipal, updatePrincipal, type Principal, type WorkspaceState } from '../../model/state';
import { lastChanges } from '../../model/versions';
import { refuseIfLastAdmin } from '../standing/standing';
import { checkOwner } from './ownership';
import { checkPublicKey } from './signature';

export const principals: Decider<
  | 'PrincipalRegistered'
  | 'PrincipalUpdated'
  | 'KeyRotated'
  | 'KeyDisabled'
  | 'KeyExposed'
  | 'ModeSet'
  | 'RuntimeSet'
> = {
  allow: {
    PrincipalRegistered: ['ADMIN', SERVER_ACTOR],
    PrincipalUpdated: ['ADMIN'],
    KeyRotated: ['ADMIN', SERVER_ACTOR],
    KeyDisabled: ['ADMIN'],
    KeyExposed: [SERVER_ACTOR],
    ModeSet: ['OPERATOR'],
    RuntimeSet: ['OPERATOR', 'AGENT'],
  },
  decide: {
    PrincipalRegistered(state, { data }) {
      if (state.principals.has(data.principal))
        throw new Refusal('CONFLICT', `The principal ${data.principal} already exists.`, {
          changes: lastChanges(state, `principal:${data.principal}`, ['profile']),
        });
      checkRoles(data.roles);
      checkPublicKey(data.publicKey);
      checkOwner(state, data.principal, data.owner);
      checkKeyIsNew(state, data.keyHash);
      return [];
    },
    PrincipalUpdated(state, { data }) {
      const principal = requireUnrevoked(state, data.principal);
      refuseIfPerson(principal);
      const { roles = principal.roles } = data;
      checkRoles(roles);
      checkPublicKey(data.publicKey);
      if (data.owner !== principal.owner) checkOwner(state, principal.id, data.owner ?? undefined);
      if (!roles.includes('ADMIN')) refuseIfLastAdmin(state, principal);
      if (roles.includes('AGENT') !== principal.roles.includes('AGENT')) {
        throw new Refusal(
          'BAD_INPUT',
          'A principal cannot become or stop being an AGENT. Register a new one.',
        );
      }
      return [];
    },
    KeyRotated(state, { data }) {
      refuseIfPerson(requireUnrevoked(state, data.principal));
      checkKeyIsNew(state, data.keyHash);
      return [];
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
    // The key goes on working, or whoever had seen the only admin's could lock everyone out.
    KeyExposed(state, { data }) {
      requireUnrevoked(state, data.principal);
      return [];
    },
    ModeSet(state, { data }) {
      if (!requireUnrevoked(state, data.principal).roles.includes('AGENT')) {
        throw new Refusal('BAD_INPUT', `Only an AGENT has a mode, and ${data.principal} is not one.`);
      }
      return [];
    },
    RuntimeSet(state, { actor, data }) {
      if (actor !== data.principal && !hasRole(requirePrincipal(state, actor), 'OPERATOR')) {
        throw new Refusal('FORBIDDEN', 'An agent may set only its own runtime.');
      }
      requireUnrevoked(state, data.principal);
      return [];
    },
  },
  evolve: {
    PrincipalRegistered(state, { data }) {
      const { principal: id, keyHash, runtime } = data;
      state.principals.set(id, {
        id,
        keyHash,
        runtime,
        ...profileOf(data),
        mode: 'ENFORCE',
        ownStanding: 'ACTIVE',
      });
      state.principalIdByKeyHash.set(keyHash, id);
    },
    PrincipalUpdated(state, { data }) {
      const updated = { ...requirePrincipal(state, data.principal), ...data };
      updatePrincipal(state, data.principal, profileOf({ ...updated, owner: updated.owner ?? undefined }));
    },
    KeyRotated(state, { data: { principal, keyHash } }) {
      state.principalIdByKeyHash.delete(requirePrincipal(state, principal).keyHash);
      state.principalIdByKeyHash.set(keyHash, principal);
      updatePrincipal(state, principal, { keyHash, keyExposedAt: undefined, keyDisabledAt: undefined });
    },
    KeyDisabled(state, { time, data: { principal } }) {
      state.principalIdByKeyHash.delete(requirePrincipal(state, principal).keyHash);
      updatePrincipal(state, principal, { keyExposedAt: undefined, keyDisabledAt: time });
    },
    KeyExposed: (state, { time, data }) => updatePrincipal(state, data.principal, { keyExposedAt: time }),
    ModeSet: (state, { data }) => updatePrincipal(state, data.principal, { mode: data.mode }),
    RuntimeSet: (state, { data }) => updatePrincipal(state, data.principal, { runtime: data.runtime }),
  },
};

function profileOf({ roles, groups, family, source, publicKey, owner }: Profile): Profile {
  return { roles, groups, family, source, publicKey, owner };
}

function checkRoles(roles: Role[]): void {
  if (roles.includes('AGENT') && roles.some((role) => role !== 'AGENT')) {
    throw new Refusal('BAD_INPUT', 'An AGENT holds no other role.');
  }
}

function checkKeyIsNew(state: WorkspaceState, keyHash: string): void {
  if (state.principalIdByKeyHash.has(keyHash)) throw new Refusal('CONFLICT', 'That key is already in use.');
}

export function requireUnrevoked(state: WorkspaceState, id: string): Principal {
  const principal = requirePrincipal(state, id);
  if (principal.ownStanding === 'REVOKED')
    throw new Refusal('CONFLICT', `${id} is REVOKED, which is final.`, {
      changes: lastChanges(state, `principal:${id}`, ['standing']),
    });
  return principal;
}
