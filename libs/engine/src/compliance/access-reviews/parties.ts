import type { AccessParty } from '@docket/contract';
import { whoIs } from '../../core/sentences/words';
import type { Caller } from '../../core/workspaces/caller';

export type PartyOf = (id: string) => AccessParty;

/** Elsewhere a reviewer is shown no name but their own. Here they need them, since nobody can judge an id's access. */
export function partiesFor(caller: Caller): PartyOf {
  const reader: Caller = { ...caller, principal: { ...caller.principal, roles: ['AUDITOR'] } };
  return (id) => ({ id, name: whoIs(reader, id) });
}
