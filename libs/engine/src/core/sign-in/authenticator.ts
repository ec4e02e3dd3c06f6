import { Injectable } from '@nestjs/common';
import { Refusal, type Role } from '@docket/events';
import { hashKey, hasRole, type Principal, type WorkspaceState } from '@docket/kernel';
import { workspacesOfKey } from '../config/keys';
import { holderOfKey, unknownKey, type Caller } from '../workspaces/caller';
import { readOnlyRefusal, Workspaces, type Workspace } from '../workspaces/workspaces';
import { People } from './people';

/** Keys that this server does not know share one place in a ledger's queue. No principal has this id. */
const STRANGERS = '$strangers';

export interface Permission {
  roles: readonly Role[];
  inAnyStanding: boolean;
  isMutation: boolean;
}

@Injectable()
export class Authenticator {
  constructor(
    private readonly workspaces: Workspaces,
    private readonly people: People,
  ) {}

  /** Catches up with the ledger first, so that a key revoked on another server is refused on this one. */
  async authenticate(key: string | undefined): Promise<Caller> {
    if (key === undefined)
      throw new Refusal('UNAUTHENTICATED', 'Send a key as the header "Authorization: Bearer KEY".');
    const reader = this.unsettledCaller(key)?.principal.id ?? STRANGERS;
    let damaged: Refusal | undefined;
    for (const name of workspacesOfKey(key)) {
      const workspace = await this.workspaces.find(name);
      const caller = await workspace?.ledger.read((state) => callerIn(workspace, state, key), reader);
      if (caller) return caller;
      // The key may be in the part that cannot be read.
      if (workspace && workspace.ledger.fault?.abandonable === undefined)
        damaged ??= readOnlyRefusal(workspace);
    }
    // Only now, since DOCKET_ADMIN_KEY can be any text, and keys must work while the provider is down.
    const person = await this.people.admit(key);
    if (person) return person;
    throw damaged ?? unknownKey();
  }

  /** Saves a command the wait: the sequencer checks key, role and standing again at the event's position. */
  presume(key: string | undefined, permission: Permission, arrivedAs?: Caller): Caller | undefined {
    const caller = arrivedAs ? asOfNow(arrivedAs) : this.unsettledCaller(key);
    return caller && !refusalOf(caller.principal, permission) ? caller : undefined;
  }

  /** Without waiting for the ledger, so only for saying whose share a request counts toward. */
  unsettledCaller(key: string | undefined): Caller | undefined {
    if (key === undefined) return undefined;
    const workspace = this.workspaces.ifOpen(workspacesOfKey(key)[0] ?? '');
    return workspace && callerIn(workspace, workspace.ledger.unsettledState, key);
  }
}

/** Not for a person, whose token is verified afresh since its claims may change their roles. */
function asOfNow({ workspace, principal: earlier, key, hasExpired }: Caller): Caller | undefined {
  const principal = hasExpired ? undefined : holderOfKey(workspace.ledger.unsettledState, earlier);
  return principal && { workspace, principal, key, size: workspace.ledger.size };
}

function callerIn(workspace: Workspace, state: WorkspaceState, key: string): Caller | undefined {
  const principal = state.principals.get(state.principalIdByKeyHash.get(hashKey(state.keySalt, key)) ?? '');
  return principal && { workspace, principal, key, size: workspace.ledger.size };
}

export function checkPermission(principal: Principal, permission: Permission): void {
  const refusal = refusalOf(principal, permission);
  if (refusal) throw refusal;
}

function refusalOf(
  principal: Principal,
  { roles, inAnyStanding, isMutation }: Permission,
): Refusal | undefined {
  if (!roles.some((role) => hasRole(principal, role)))
    return new Refusal('FORBIDDEN', `This needs the role ${roles.join(' or ')}.`);
  const { id, ownStanding } = principal;
  const isStopped = ownStanding === 'REVOKED' || (isMutation && ownStanding !== 'ACTIVE');
  if (!isStopped || inAnyStanding) return undefined;
  return new Refusal('FORBIDDEN', `${id} is ${ownStanding}.`, { ownStanding });
}
