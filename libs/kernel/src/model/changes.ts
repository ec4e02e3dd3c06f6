import type { DataOf, LedgerEvent } from '@docket/events';

export interface PendingChange {
  /** Whole, so that retention sees when its content is in use. */
  readonly request: LedgerEvent<'ChangeRequested'>;
  readonly approvers: readonly string[];
  /** What was asked for when it was requested. */
  readonly people: number;
  readonly signedIn: boolean;
}

/** A change between its last approval and its last step, which is within one commit. */
export interface AcceptedChange {
  readonly request: LedgerEvent<'ChangeRequested'>;
  readonly stepsDone: number;
  readonly digest: DataOf<'ChangeRequested'>['stepsDigest'];
}

export interface ChangeState {
  changes: Map<number, PendingChange>;
  acceptedChange?: AcceptedChange;
  /** Requests for an erasure that was not carried out, whose texts are still to be destroyed. */
  textsToDestroy: readonly number[];
  /** By subject: the latest stop that somebody ordered. */
  orderedStops: Map<string, { readonly by: string; readonly position: number }>;
  /** Never folded or stored: it lets a dry run try steps that nobody has approved. */
  isTakenAsApproved?: true;
}

export function emptyChangeState(): ChangeState {
  return { changes: new Map(), textsToDestroy: [], orderedStops: new Map() };
}
