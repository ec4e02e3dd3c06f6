import { findEvent, type LedgerEvent } from '@docket/events';
import type { Caller } from '../../core/workspaces/caller';
import { stepProposal } from './step-proposal';

/** Records the user's answer, and gives the proposal's events. The same answer again changes nothing. */
export function confirm(
  caller: Caller,
  id: string,
  approve: boolean,
  check?: (proposalEvents: LedgerEvent[]) => void,
): Promise<LedgerEvent[]> {
  return stepProposal(caller, id, {
    payload(proposal, proposalEvents) {
      check?.(proposalEvents);
      return { type: 'ProposalConfirmed', data: { proposal, approve } };
    },
    isDone(proposalEvents) {
      const answer = findEvent(proposalEvents, 'ProposalConfirmed');
      return answer?.actor === caller.principal.id && answer.data.approve === approve;
    },
  });
}

/** Records that the host will be told to ask the user, which decides the call. It is safe to repeat. */
export function delegateConfirmation(caller: Caller, id: string): Promise<LedgerEvent[]> {
  return stepProposal(caller, id, {
    payload: (proposal) => ({ type: 'ConfirmationDelegated', data: { proposal } }),
    isDone: (events) => findEvent(events, 'ConfirmationDelegated')?.actor === caller.principal.id,
  });
}
