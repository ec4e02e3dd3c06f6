import type { Payload } from '@docket/events';
import type { WorkspaceState } from '@docket/kernel';
import type { SignInSettings } from '../config/settings';
import { claimAt, isTrue, type Claims } from './claims';

const MAX_NAME_LENGTH = 256;

export type Identity = Payload<'PersonIdentified'>;

/** What verified claims say of a person in one workspace. */
export function identityFrom(
  claims: Claims,
  settings: SignInSettings,
  workspace: string,
  principal: string,
): Identity {
  const { rolesClaim, entitlements, issuer } = settings;
  const values: unknown[] = [claimAt(claims, rolesClaim)].flat();
  const held = entitlements.filter((each) => each.workspace === workspace && values.includes(each.value));
  const asSet = <T>(items: T[]): T[] => [...new Set(items)].sort();
  return {
    type: 'PersonIdentified',
    data: {
      principal,
      issuer,
      issuedAt: new Date(claims.iat * 1000).toISOString(),
      roles: asSet(held.flatMap(({ role }) => role ?? [])),
      groups: asSet(held.flatMap(({ group }) => group ?? [])),
    },
    content: {
      subject: claims.sub,
      name: textOf(claims.name ?? claims.preferred_username),
      // An address that the provider doubts would put someone else's name to their actions.
      email: isTrue(claims.email_verified ?? true) ? textOf(claims.email) : undefined,
    },
  };
}

/** What the ledger must record before this person acts, if anything. */
export function newsIn(state: WorkspaceState, identity: Identity): Identity | undefined {
  const { data, content } = identity;
  const [principal, person] = [state.principals.get(data.principal), state.people.get(data.principal)];
  // Anyone in the provider's directory can get a token, and a stranger's name has no place in the ledger.
  if (!principal) return data.roles.length > 0 ? identity : undefined;
  if (!person) return identity;
  if (principal.ownStanding === 'REVOKED') return undefined;

  const { subject, name = person.name, email = person.email } = content;
  const hasOtherRights =
    String([data.roles, '', data.groups]) !== String([principal.roles, '', principal.groups]);
  const isRenamed = data.issuedAt > person.issuedAt && (name !== person.name || email !== person.email);
  return hasOtherRights || isRenamed ? { ...identity, content: { subject, name, email } } : undefined;
}

function textOf(claim: unknown): string | undefined {
  return typeof claim === 'string' && claim.trim() !== '' ? claim.slice(0, MAX_NAME_LENGTH) : undefined;
}
