import { Injectable } from '@nestjs/common';
import { Refusal, type Role } from '@docket/events';
import { hashKey, hasRole, isPerson, type Principal, type WorkspaceState } from '@docket/kernel';
import { workspacesOfKey } from '../config/keys';
import { currentPrincipal, hasRunOut, holderOfKey, unknownKey, type Caller } from '../workspaces/caller';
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
      const caller = await workspace?.ledger.read((state) => admittedIn(workspace, state, key), reader);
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
    const caller = workspace && callerIn(workspace, workspace.ledger.unsettledState, key);
    return caller?.hasExpired?.() ? undefined : caller;
  }
}

/** Not for a person, whose token is verified afresh since its claims may change their roles. */
function asOfNow(earlier: Caller): Caller | undefined {
  const { workspace, key, keyHash, hasExpired } = earlier;
  if (isPerson(earlier.principal) || hasExpired?.()) return undefined;
  const principal = holderOfKey(workspace.ledger.unsettledState, earlier);
  return principal && { workspace, principal, key, keyHash, size: workspace.ledger.size, hasExpired };
}

/** Refuses a key that is known and has run out, since the cause can then be told. */
function admittedIn(workspace: Workspace, state: WorkspaceState, key: string): Caller | undefined {
  const caller = callerIn(workspace, state, key);
  if (caller) currentPrincipal(state, caller);
  return caller;
}

function callerIn(workspace: Workspace, state: WorkspaceState, key: string): Caller | undefined {
  const keyHash = hashKey(state.keySalt, key);
  const principal = state.principals.get(state.principalIdByKeyHash.get(keyHash) ?? '');
  if (!principal) return undefined;
  const { ledger } = workspace;
  // As the key stands then: it may be given an expiry, or be replaced with an overlap, while a feed is open.
  const hasExpired = (): boolean => {
    const holder = holderOfKey(ledger.unsettledState, caller);
    return holder !== undefined && hasRunOut(ledger.unsettledState, holder, caller);
  };
  const caller: Caller = { workspace, principal, key, keyHash, size: ledger.size, hasExpired };
  return caller;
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
