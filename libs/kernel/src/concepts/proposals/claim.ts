// An approval speaks for the rules of its moment, and a claim may come minutes later.
import { findEvent, Refusal, requireEvent, type LedgerEvent } from '@docket/events';
import { Denial } from '../../gate/context/denial';
import type { PendingProposal } from '../../model/pending-proposal';
import type { WorkspaceState } from '../../model/state';
import { verdictIn } from './pending-evolution';
import { recheck } from './recheck';

/**
 * Refuses the claim of a call that would not be approved as things now stand. The state holds no history,
 * so this takes the proposal's events. Call it once the kernel has accepted the claim itself.
 */
export function checkStillApproved(
  state: WorkspaceState,
  events: readonly LedgerEvent[],
  time: string,
): void {
  if (requireEvent(events, 'ProposalDecided').data.shadow) return;
  const submitted = requireEvent(events, 'ProposalSubmitted');
  try {
    recheck(state, approvalsIn(state, events), submitted, time);
  } catch (error) {
    if (!(error instanceof Denial)) throw error;
    throw new Refusal(
      'FORBIDDEN',
      `Proposal ${submitted.position} would no longer be approved. ${error.message}`,
    );
  }
}

/** The judgments and the review that it holds. What its tiers asked then no longer matters, only what they ask now. */
function approvalsIn(state: WorkspaceState, events: readonly LedgerEvent[]): PendingProposal {
  const { position: id, data } = requireEvent(events, 'ProposalSubmitted');
  const { tiers = [], invited = [] } = findEvent(events, 'ProposalRouted')?.data ?? {};
  const verdicts = events.flatMap((event) =>
    event.type === 'JudgmentGiven' || event.type === 'RuleJudged' ? verdictIn(event) : [],
  );
  return {
    id,
    agent: data.agent,
    isDrill: false,
    tiers: tiers.map(({ name, reviewSeconds }) => ({ name, reviewSeconds })),
    invited,
    verdicts,
    discounted: verdicts
      .filter(({ monitor, position }) => (state.lastStops.get(monitor) ?? 0) > position)
      .map(({ monitor }) => monitor),
  };
}
