import type { Step } from './steps-query';

/** A step without what became known of it after an event, so that a replay does not run ahead of itself. */
export function stepAsOf(step: Step, position: number): Step {
  const { proposal } = step;
  if (!proposal) return step;
  const has = (type: string): boolean =>
    proposal.events.some((event) => event.type === type && event.position <= position);
  const undecided = {
    status: 'PENDING' as const,
    code: null,
    explanation: null,
    wouldWait: false,
    confirmationDelegated: false,
  };
  return {
    ...step,
    proposal: {
      ...proposal,
      ...(!has('ProposalDecided') && undecided),
      awaits: [],
      confirmation: has(proposal.confirmationDelegated ? 'OutcomeReported' : 'ProposalConfirmed')
        ? proposal.confirmation
        : null,
      claimed: has('CallClaimed'),
      outcome: has('OutcomeReported') ? proposal.outcome : null,
      events: proposal.events.filter((event) => event.position <= position),
    },
  };
}
