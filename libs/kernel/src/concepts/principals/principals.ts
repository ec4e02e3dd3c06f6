import { Refusal, SERVER_ACTOR, type Profile, type Role } from '@docket/events';
import type { Decider } from '../../model/decider';
import { hasKeyExpired, withTerms } from '../../model/keys';
import { refuseIfPerson } from '../../model/people';
import { hasRole } from '../../model/permissions';
import { requirePrincipal, updatePrincipal } from '../../model/state';
import { lastChanges } from '../../model/versions';
import { refuseIfLastAdmin, requireUnrevoked } from '../standing/standing';
import { checkExpiry, checkKeyIsNew } from './keys';
import { checkOwner } from './ownership';
import { checkPublicKey } from './signature';

export const principals: Decider<'PrincipalRegistered' | 'PrincipalUpdated' | 'ModeSet' | 'RuntimeSet'> = {
  allow: {
    PrincipalRegistered: ['ADMIN', SERVER_ACTOR],
    PrincipalUpdated: ['ADMIN'],
    ModeSet: ['OPERATOR'],
    RuntimeSet: ['OPERATOR', 'AGENT'],
  },
  decide: {
    PrincipalRegistered(state, { time, data }) {
      if (state.principals.has(data.principal))
        throw new Refusal('CONFLICT', `The principal ${data.principal} already exists.`, {
          changes: lastChanges(state, `principal:${data.principal}`, ['profile']),
        });
      checkRoles(data.roles);
      checkPublicKey(data.publicKey);
      checkOwner(state, data.principal, data.owner);
      checkKeyIsNew(state, data.keyHash);
      checkExpiry(state, data.keyExpiresAt, time);
      return [];
    },
    PrincipalUpdated(state, { time, data }) {
      const principal = requireUnrevoked(state, data.principal);
      refuseIfPerson(principal);
      const { roles = principal.roles } = data;
      checkRoles(roles);
      checkPublicKey(data.publicKey);
      if (data.owner !== principal.owner) checkOwner(state, principal.id, data.owner ?? undefined);
      if (data.keyExpiresAt !== undefined && hasKeyExpired(state, principal, time))
        throw new Refusal('CONFLICT', `The key of ${principal.id} has expired, which is final. Replace it.`);
      checkExpiry(state, data.keyExpiresAt, time, principal);
      if (!roles.includes('ADMIN')) refuseIfLastAdmin(state, principal);
      if (roles.includes('AGENT') !== principal.roles.includes('AGENT')) {
        throw new Refusal(
          'BAD_INPUT',
          'A principal cannot become or stop being an AGENT. Register a new one.',
        );
      }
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
    PrincipalRegistered(state, { time, data }) {
      const { principal: id, keyHash, keyExpiresAt, runtime } = data;
      state.principals.set(id, {
        id,
        keyHash,
        keyIssuedAt: time,
        keyExpiresAt,
        runtime,
        ...profileOf(data),
        mode: 'ENFORCE',
        ownStanding: 'ACTIVE',
      });
      state.principalIdByKeyHash.set(keyHash, id);
    },
    PrincipalUpdated(state, { data }) {
      const principal = requirePrincipal(state, data.principal);
      const { owner, keyExpiresAt } = withTerms(principal, data);
      updatePrincipal(state, data.principal, {
        ...profileOf({ ...principal, ...data, owner }),
        keyExpiresAt,
      });
    },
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
