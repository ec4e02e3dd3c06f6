import { Refusal, SERVER_ACTOR } from '@docket/events';
import type { Decider } from '../../model/decider';
import { isPerson, NO_KEY } from '../../model/people';

export const people: Decider<'PersonIdentified'> = {
  allow: { PersonIdentified: [SERVER_ACTOR] },
  decide: {
    PersonIdentified(state, { data }) {
      const principal = state.principals.get(data.principal);
      if (!principal) return [];
      if (!isPerson(principal))
        throw new Refusal('FORBIDDEN', `${principal.id} holds a key, so nobody signs in as it.`);
      if (principal.ownStanding === 'REVOKED') throw new Refusal('FORBIDDEN', `${principal.id} is REVOKED.`);

      // A token from before a change of roles must not undo it. Times are in whole seconds, so a tie only narrows.
      const recordedAt = state.people.get(principal.id)?.issuedAt ?? '';
      const widens =
        data.roles.some((role) => !principal.roles.includes(role)) ||
        data.groups.some((group) => !principal.groups.includes(group));
      if (data.issuedAt < recordedAt || (data.issuedAt === recordedAt && widens))
        throw new Refusal(
          'UNAUTHENTICATED',
          'Your roles have changed since that token was issued. Sign in again.',
        );
      return [];
    },
  },
  evolve: {
    PersonIdentified(state, { data: { principal: id, roles, groups, issuer, issuedAt }, content }) {
      const known = state.principals.get(id) ?? {
        id,
        keyHash: NO_KEY,
        mode: 'ENFORCE',
        ownStanding: 'ACTIVE',
      };
      state.principals.set(id, { ...known, roles, groups });
      state.people.set(id, { ...content, issuer, issuedAt });
    },
  },
};
