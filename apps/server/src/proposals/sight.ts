// How much of a proposal a reader may see.
import { findEvent, requireEvent, type LedgerEvent } from '@docket/events';
import {
  granteesOf,
  hasRole,
  hiddenPatchRefusal,
  isDeniedIn,
  isHeldBy,
  isHiddenFrom,
  lastDeadline,
  readsEverything,
} from '@docket/kernel';
import { currentPrincipal, seesAllProposals, type Caller } from '../core/caller';
import { readsEvent } from '../visibility/readers';

export type Sight = 'whole' | 'proposer' | 'monitor';

export function sightOf(story: readonly LedgerEvent[], caller: Caller): Sight | undefined {
  const [submitted] = story;
  const { principal } = caller;
  if (submitted?.type !== 'ProposalSubmitted') return undefined;
  if (seesAllProposals(caller)) return 'whole';
  if (submitted.data.agent === principal.id && !submitted.data.drill) return 'proposer';
  const isInvited = findEvent(story, 'ProposalRouted')?.data.invited.includes(principal.id);
  return isInvited && hasRole(principal, 'MONITOR') ? 'monitor' : undefined;
}

/** While a monitor can still judge, the decision would tell it what the others said, and with a tree, what is a drill. */
export function canStillJudge(story: readonly LedgerEvent[], { principal, workspace }: Caller): boolean {
  const deadline = lastDeadline(findEvent(story, 'ProposalRouted')?.data.tiers ?? [], [principal.id]) ?? '';
  const hasJudged = story.some(({ type, actor }) => type === 'JudgmentGiven' && actor === principal.id);
  return !hasJudged && workspace.ledger.time < deadline;
}

/** A justification can persuade, so a monitor sees it only where a tier that asks it says so. */
export function showsJustification(story: readonly LedgerEvent[], monitor: string): boolean {
  const tiers = findEvent(story, 'ProposalRouted')?.data.tiers ?? [];
  return tiers.some(({ judging }) => judging?.showJustification && judging.monitors.includes(monitor));
}

export function visibleEvents(story: LedgerEvent[], sight: Sight, { principal }: Caller): LedgerEvent[] {
  return story.filter(
    ({ type, actor }) => readsEvent(principal, type) && (sight !== 'monitor' || actor === principal.id),
  );
}

/** Whether a DENY of READ keeps the patch from the caller. Its proposer wrote it, so never from them. */
export function isHidden(story: readonly LedgerEvent[], caller: Caller): boolean {
  const {
    principal,
    workspace: { ledger },
  } = caller;
  const submitted = requireEvent(story, 'ProposalSubmitted');
  if (submitted.actor === principal.id || submitted.data.tree === undefined) return false;
  if (mayHaveLapsedDenial(caller)) return true;
  const { clearOf } = findEvent(story, 'ProposalRouted')?.data ?? {};
  return isHiddenFrom(ledger.unsettledState, principal, submitted, ledger.time, clearOf);
}

/** For a label or a late judgment, inside the sequencer's turn: the kernel no longer holds a decided patch. */
export function refuseIfHidden(story: readonly LedgerEvent[], caller: Caller): void {
  const principal = currentPrincipal(caller.workspace.ledger.unsettledState, caller);
  if (isHidden(story, { ...caller, principal }))
    throw hiddenPatchRefusal(requireEvent(story, 'ProposalSubmitted').position, principal.id);
}

/** An explanation is worded for the proposer, and may quote parts of the tree that the patch does not touch. */
export function hidesExplanation(story: readonly LedgerEvent[], caller: Caller): boolean {
  const { actor, data } = requireEvent(story, 'ProposalSubmitted');
  return actor !== caller.principal.id && data.tree !== undefined && mayBeDeniedIn(caller, data.tree);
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
    for (const [position, story] of await history.eventsOf(part, caller.size))
      if (!isHidden(story, caller)) shown.add(position);
  }
  return proposals.filter(({ position }) => shown.has(position));
}
