import { requireEvent, type LedgerEvent } from '@docket/events';
import { TOPICS } from '../../core/reading/topics';
import { Waits } from '../../core/reading/waits';
import { currentPrincipal, seesAllProposals, type Caller } from '../../core/workspaces/caller';
import { loadProposals, type ProposalView } from './proposal-view';

/** Gives the proposal again once it is decided, or the time is up. */
export async function awaitProposal(
  waits: Waits,
  caller: Caller,
  proposal: ProposalView,
  waitMs: number,
): Promise<ProposalView> {
  const { ledger } = caller.workspace;
  const { position, agent, deadline } = proposal;
  const { id } = caller.principal;
  // To a monitor it is pending for as long as it can judge, and the moment of the answer must not say otherwise.
  const isMonitor = !seesAllProposals(caller) && agent !== id;
  await waits.until(
    ledger,
    [TOPICS.proposal(position)],
    ({ undecided, pending }, time) =>
      !undecided.has(position) &&
      !(isMonitor && pending.unjudgedBy(id).has(position) && ledger.calendar.dateOf(time) < (deadline ?? '')),
    waitMs,
    caller.whenGone?.(),
  );
  const later = await ledger.read((state) => ({
    ...caller,
    principal: currentPrincipal(state, caller),
    size: state.size,
  }));
  return (await loadProposals(later, [proposal.position]))[0] ?? proposal;
}

/** The same for a caller who is no monitor, as the proposal's events. */
export async function awaitDecision(
  waits: Waits,
  caller: Caller,
  proposalEvents: LedgerEvent[],
  waitMs: number,
): Promise<LedgerEvent[]> {
  const { ledger } = caller.workspace;
  const { position } = requireEvent(proposalEvents, 'ProposalSubmitted');
  await untilDecided(waits, caller, position, waitMs);
  const size = await ledger.read((state) => {
    currentPrincipal(state, caller);
    return state.size;
  }, caller.principal.id);
  return (await ledger.history.eventsOf([position], size)).get(position) ?? proposalEvents;
}

export function untilDecided(waits: Waits, caller: Caller, proposal: number, waitMs: number): Promise<void> {
  const { ledger } = caller.workspace;
  return waits.until(
    ledger,
    [TOPICS.proposal(proposal)],
    ({ undecided }) => !undecided.has(proposal),
    waitMs,
    caller.whenGone?.(),
  );
}
