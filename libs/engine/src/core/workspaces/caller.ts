import { Refusal } from '@docket/events';
import { readsEverything, type Principal, type WorkspaceState } from '@docket/kernel';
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
  /** How much of the ledger was committed when the key was checked. Exact for queries only. */
  size: number;
  /** For a person, whose `key` is a token. */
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

/** The caller as of a later state, unless its key has been rotated or disabled, or its token has expired meanwhile. */
export function currentPrincipal(state: WorkspaceState, { principal, hasExpired }: Caller): Principal {
  if (hasExpired?.()) throw new Refusal('UNAUTHENTICATED', 'The sign-in token has expired. Sign in again.');
  const current = holderOfKey(state, principal);
  if (!current) {
    const isDisabled = state.principals.get(principal.id)?.keyDisabledAt !== undefined;
    throw isDisabled ? new Refusal('UNAUTHENTICATED', 'That key has been disabled.') : unknownKey();
  }
  return current;
}

/** The principal as of a later state, if it still has the same key and that still works. */
export function holderOfKey(state: WorkspaceState, { id, keyHash }: Principal): Principal | undefined {
  const current = state.principals.get(id);
  return current?.keyHash === keyHash && current.keyDisabledAt === undefined ? current : undefined;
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
