// How much of a proposal a reader may see.
import { findEvent, lastDeadline, requireEvent, type LedgerEvent, type ReasonDetail } from '@docket/events';
import {
  granteesOf,
  hasRole,
  hiddenPatchRefusal,
  isDeniedIn,
  isHeldBy,
  isHiddenFrom,
  readsEverything,
  type WorkspaceState,
} from '@docket/kernel';
import { readsEvent } from '../../core/visibility/readers';
import { currentPrincipal, seesAllProposals, type Caller } from '../../core/workspaces/caller';

export type Visibility = 'whole' | 'proposer' | 'monitor';

export function visibilityOf(proposalEvents: readonly LedgerEvent[], caller: Caller): Visibility | undefined {
  const [submitted] = proposalEvents;
  const { principal } = caller;
  if (submitted?.type !== 'ProposalSubmitted') return undefined;
  if (seesAllProposals(caller)) return 'whole';
  if (submitted.data.agent === principal.id && !submitted.data.drill) return 'proposer';
  const isInvited = findEvent(proposalEvents, 'ProposalRouted')?.data.invited.includes(principal.id);
  return isInvited && hasRole(principal, 'MONITOR') ? 'monitor' : undefined;
}

/** While a monitor can still judge, the decision would tell it what the others said, and with a tree, what is a drill. */
export function canStillJudge(
  proposalEvents: readonly LedgerEvent[],
  { principal, workspace }: Caller,
): boolean {
  const deadline =
    lastDeadline(findEvent(proposalEvents, 'ProposalRouted')?.data.tiers ?? [], [principal.id]) ?? '';
  const hasJudged = proposalEvents.some(
    ({ type, actor }) => type === 'JudgmentGiven' && actor === principal.id,
  );
  return !hasJudged && workspace.ledger.time < deadline;
}

/** A justification can persuade, so a monitor sees it only where a tier that asks it says so. */
export function showsJustification(proposalEvents: readonly LedgerEvent[], monitor: string): boolean {
  const tiers = findEvent(proposalEvents, 'ProposalRouted')?.data.tiers ?? [];
  return tiers.some(({ judging }) => judging?.showJustification && judging.monitors.includes(monitor));
}

export function showsSession(proposalEvents: readonly LedgerEvent[], monitor: string): boolean {
  const tiers = findEvent(proposalEvents, 'ProposalRouted')?.data.tiers ?? [];
  return tiers.some(({ judging }) => judging?.showSession && judging.monitors.includes(monitor));
}

export function visibleEvents(
  proposalEvents: LedgerEvent[],
  visibility: Visibility,
  { principal }: Caller,
): LedgerEvent[] {
  return proposalEvents.filter(
    ({ type, actor }) => readsEvent(principal, type) && (visibility !== 'monitor' || actor === principal.id),
  );
}

/** Whether a DENY of READ keeps the patch from the caller. Its proposer wrote it, so never from them. */
export function isHidden(proposalEvents: readonly LedgerEvent[], caller: Caller): boolean {
  const {
    principal,
    workspace: { ledger },
  } = caller;
  const submitted = requireEvent(proposalEvents, 'ProposalSubmitted');
  if (submitted.actor === principal.id || submitted.data.tree === undefined) return false;
  if (mayHaveLapsedDenial(caller)) return true;
  const { clearOf } = findEvent(proposalEvents, 'ProposalRouted')?.data ?? {};
  return isHiddenFrom(ledger.unsettledState, principal, submitted, ledger.time, clearOf);
}

/** For a label or a late judgment, inside a batch: the kernel no longer holds a decided patch. */
export function refuseIfHidden(proposalEvents: readonly LedgerEvent[], caller: Caller): void {
  const principal = currentPrincipal(caller.workspace.ledger.unsettledState, caller);
  if (isHidden(proposalEvents, { ...caller, principal }))
    throw hiddenPatchRefusal(requireEvent(proposalEvents, 'ProposalSubmitted').position, principal.id);
}

/** An explanation is worded for the proposer, and may quote parts of the tree that the patch does not touch. */
export function hidesExplanation(proposalEvents: readonly LedgerEvent[], caller: Caller): boolean {
  const { actor, data } = requireEvent(proposalEvents, 'ProposalSubmitted');
  return actor !== caller.principal.id && data.tree !== undefined && mayBeDeniedIn(caller, data.tree);
}

export function reasonDetailFor(proposalEvents: readonly LedgerEvent[], caller: Caller): ReasonDetail {
  if (readsEverything(caller.principal)) return 'full';
  return hidesExplanation(proposalEvents, caller) ? 'none' : 'proposer';
}

export function mayBeDeniedIn(caller: Caller, tree: string): boolean {
  const { ledger } = caller.workspace;
  return (
    mayHaveLapsedDenial(caller) || isDeniedIn(ledger.unsettledState, caller.principal, tree, ledger.time)
  );
}

/** While the clock is behind the ledger, a DENY of READ may have expired by the wrong date. */
function mayHaveLapsedDenial({ principal, workspace }: Caller): boolean {
  return !readsEverything(principal) && workspace.ledger.clock.problem !== undefined;
}

/** Whether any proposal could be hidden from the caller, so that the others pay nothing for the check. */
export function mayMeetHidden(caller: Caller): boolean {
  const {
    principal,
    workspace: { ledger },
  } = caller;
  if (readsEverything(principal) || hasRole(principal, 'AGENT')) return false;
  if (mayHaveLapsedDenial(caller)) return true;
  const grantees = granteesOf(principal);
  return [...ledger.unsettledState.grants.readDenials()].some((grant) =>
    grantees.some((each) => isHeldBy(grant, each)),
  );
}

/** The proposals whose patch the caller may read, in the order given. */
export async function withoutHidden<T extends { position: number }>(
  caller: Caller,
  proposals: T[],
): Promise<T[]> {
  if (!mayMeetHidden(caller)) return proposals;
  const { history } = caller.workspace.ledger;
  const shown = new Set<number>();
  for (const part of await history.inParts(proposals.map(({ position }) => position))) {
    for (const [position, proposalEvents] of await history.eventsOf(part, caller.size))
      if (!isHidden(proposalEvents, caller)) shown.add(position);
  }
  return proposals.filter(({ position }) => shown.has(position));
}

/** The first few proposals past a position that the monitor can still judge. */
export function openTo(
  monitor: string,
  { pending }: WorkspaceState,
  time: string,
  after: number,
  most: number,
): number[] {
  const open: number[] = [];
  for (const id of pending.unjudgedBy(monitor)) {
    if (open.length >= most) break;
    if (id > after && time < (lastDeadline(pending.get(id)?.tiers ?? [], [monitor]) ?? '')) open.push(id);
  }
  return open;
}
