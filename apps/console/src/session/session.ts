import { createContext, useContext } from 'react';
import type { Schema } from '../api/graphql';
import type { SessionStatus } from './status';

type Role = Schema<'Role'>;

/** Mirrors the server's rules, only so as not to offer what it would refuse. An ADMIN has every one. */
const ROLES_WITH = {
  administer: [],
  operate: ['OPERATOR'],
  investigate: ['OPERATOR', 'AUDITOR'],
  audit: ['AUDITOR'],
  review: ['REVIEWER'],
  readQueues: ['OPERATOR', 'AUDITOR', 'REVIEWER'],
  readDecisions: ['OPERATOR', 'AUDITOR', 'REVIEWER', 'AGENT', 'MONITOR'],
  readPrincipals: ['OPERATOR', 'AUDITOR', 'REVIEWER', 'OBSERVER'],
  readEvents: ['OPERATOR', 'AUDITOR', 'OBSERVER'],
} satisfies Record<string, Role[]>;

export type Ability = keyof typeof ROLES_WITH;

export function allows(roles: Role[], ability: Ability): boolean {
  return (['ADMIN', ...ROLES_WITH[ability]] as Role[]).some((role) => roles.includes(role));
}

export interface Session extends SessionStatus {
  can: (ability: Ability) => boolean;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error('Nobody is signed in.');
  return session;
}
