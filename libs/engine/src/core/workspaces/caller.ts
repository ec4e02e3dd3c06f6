import { Refusal } from '@docket/events';
import { endOfKey, isPerson, readsEverything, type Principal, type WorkspaceState } from '@docket/kernel';
import type { Batch } from '@docket/ledger';
import type { Holding } from '../admission/memory-budget';
import { readsAll } from '../visibility/readers';
import type { Workspace } from './workspaces';

/** Who is asking. */
export interface Caller {
  workspace: Workspace;
  /** As of `size`. */
  principal: Principal;
  key: string;
  /** Of `key`, which may be the principal's previous one. A person presents none, nor does a change's author. */
  keyHash?: string;
  /** How much of the ledger was committed when the key was checked. Exact for queries only. */
  size: number;
  /** Whether time has run out for its key, or for a person's token. No event tells a feed of that. */
  hasExpired?: () => boolean;
  /** From the Idempotency-Key, and different for each command of one request. */
  retryId?: string;
  /** Whether what it records goes before all that is waiting. */
  isUrgent?: boolean;
  /** As its sender's. */
  whenGone?: () => AbortSignal;
  /** As its sender's. */
  memory?: Holding;
  /** Its command is being requested, and must stop where it would record. */
  isDrafting?: boolean;
  /** The requested change that it carries out as its author. Its inputs must name it. */
  change?: number;
  /** With `change`: records the last approval, which must come just before the first of those inputs. */
  accept?: (batch: Batch, clean?: (reason: string) => string) => void;
}

export function unknownKey(): Refusal {
  return new Refusal('UNAUTHENTICATED', 'That key is not known. It may have been replaced or disabled.');
}

/** The caller as of a later state, unless its key has been replaced or disabled, or it or its token has expired. */
export function currentPrincipal(state: WorkspaceState, caller: Caller): Principal {
  if (isPerson(caller.principal) && caller.hasExpired?.())
    throw new Refusal('UNAUTHENTICATED', 'The sign-in token has expired. Sign in again.');
  const current = holderOfKey(state, caller);
  if (!current) {
    const isDisabled = state.principals.get(caller.principal.id)?.keyDisabledAt !== undefined;
    throw isDisabled ? new Refusal('UNAUTHENTICATED', 'That key has been disabled.') : unknownKey();
  }
  if (hasRunOut(state, current, caller)) throw expiredKey(state, current, caller);
  return current;
}

type KeyInUse = Pick<Caller, 'workspace' | 'principal' | 'keyHash'>;

/** The principal as of a later state, if the key is still its present or previous one, and is not disabled. */
export function holderOfKey(
  state: WorkspaceState,
  { principal, keyHash = principal.keyHash }: KeyInUse,
): Principal | undefined {
  const current = state.principals.get(principal.id);
  const isHeld = current?.keyHash === keyHash || current?.previousKey?.keyHash === keyHash;
  return isHeld && current?.keyDisabledAt === undefined ? current : undefined;
}

/** Reads the clock only for a key that has an end. */
export function hasRunOut(
  state: WorkspaceState,
  holder: Principal,
  { workspace, keyHash }: KeyInUse,
): boolean {
  const end = keyHash && endOfKey(state, holder, keyHash);
  return !!end && end <= workspace.ledger.time;
}

function expiredKey(
  state: WorkspaceState,
  holder: Principal,
  { workspace, keyHash = '' }: KeyInUse,
): Refusal {
  const { calendar, clock } = workspace.ledger;
  const date = calendar.dateOf(endOfKey(state, holder, keyHash) ?? '');
  const message =
    holder.keyHash === keyHash
      ? `That key expired at ${holder.keyExpiresAt}. An admin can replace it.`
      : `That key has been replaced, and stopped working at ${date}. Use the new one.`;
  return new Refusal('UNAUTHENTICATED', clock.problem ? `${message} Note that ${clock.problem}.` : message);
}

export function seesAllContent({ principal }: Caller): boolean {
  return readsEverything(principal);
}

export function seesAllProposals({ principal }: Caller): boolean {
  return readsAll(principal, 'proposals');
}

/** With any other role it would see decisions and drills anyway. */
export function isOnlyMonitor({ principal }: Caller): boolean {
  return principal.roles.every((role) => role === 'MONITOR');
}
