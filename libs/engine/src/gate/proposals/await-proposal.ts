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
    ({ undecided, pending }, time) =>
      !undecided.has(position) &&
      !(isMonitor && pending.unjudgedBy(id).has(position) && ledger.calendar.dateOf(time) < (deadline ?? '')),
    waitMs,
  );
  const later = await ledger.read((state) => ({
    ...caller,
    principal: currentPrincipal(state, caller),
    size: state.size,
  }));
  return (await loadProposals(later, [proposal.position]))[0] ?? proposal;
}
