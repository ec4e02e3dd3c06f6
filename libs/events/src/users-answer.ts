import { findEvent, type LedgerEvent } from './catalogue';

/** What the user said of a proposal: before its decision, or with its outcome where the host asked. */
export function usersAnswerIn(
  proposalEvents: readonly LedgerEvent[],
): { position: number; time: string; approved: boolean } | undefined {
  const event =
    findEvent(proposalEvents, 'ProposalConfirmed') ?? findEvent(proposalEvents, 'OutcomeReported');
  if (!event) return undefined;
  const approved = event.type === 'ProposalConfirmed' ? event.data.approve : event.data.confirmed;
  return approved === undefined ? undefined : { position: event.position, time: event.time, approved };
}
