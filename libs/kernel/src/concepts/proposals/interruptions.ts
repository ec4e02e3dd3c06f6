// What ends a wait from outside: a stop, or the restart of the proposal's attempt.
import { WORKSPACE_SUBJECT, type Conclusion, type DataOf, type Input } from '@docket/events';
import type { Denial } from '../../gate/context/denial';
import { staleDenial } from '../../gate/stages/freshness';
import { standingDenial } from '../../gate/stages/standing';
import type { PendingProposal, Submitted } from '../../model/pending-proposal';
import type { WorkspaceState } from '../../model/state';
import { denial } from './decision';
import { monitorsDenial } from './tally';

type Transition = DataOf<'ObserverTransitioned'>;

export function interruptions(
  state: WorkspaceState,
  { time }: Input,
  drawn: readonly Conclusion[],
): Conclusion[] {
  const isInterruption = ({ type }: Conclusion): boolean =>
    type === 'ObserverTransitioned' || type === 'AttemptRestarted';
  if (state.undecided.size === 0 || !drawn.some(isInterruption)) return [];
  const transitions = drawn.flatMap(({ type, data }) => (type === 'ObserverTransitioned' ? data : []));
  const restarted = drawn.flatMap(({ type, data }) => (type === 'AttemptRestarted' ? data.attempt : []));
  const decided = new Set(
    drawn.flatMap(({ type, data }) => (type === 'ProposalDecided' ? data.proposal : [])),
  );

  const obstacleTo = ({ position, data: { agent, attempt } }: Submitted): Denial | undefined => {
    const stop = transitions.findLast(({ subject }) => subject === agent || subject === WORKSPACE_SUBJECT);
    if (stop && stop.to !== 'ACTIVE') return standingDenial(stop.to);
    if (attempt !== undefined && restarted.includes(attempt)) {
      return staleDenial(`Its attempt ${attempt} was restarted.`);
    }
    const pending = state.pending.get(position) as PendingProposal;
    const weakened = transitions.reduce(withMonitorStopped, pending);
    return weakened === pending ? undefined : monitorsDenial(state, weakened, time);
  };
  return [...state.undecided.values()].flatMap((submitted) => {
    const obstacle = decided.has(submitted.position) ? undefined : obstacleTo(submitted);
    return obstacle ? denial(state, submitted, obstacle) : [];
  });
}

/** A suspended monitor loses the approval that it gave, and a revoked one its turn as well. */
export function withMonitorStopped(pending: PendingProposal, { subject, to }: Transition): PendingProposal {
  if (!pending.wait || to === 'ACTIVE' || !pending.invited.includes(subject)) return pending;
  const hasJudged = pending.verdicts.some(({ monitor }) => monitor === subject);
  return hasJudged || to === 'REVOKED'
    ? { ...pending, discounted: [...pending.discounted, subject] }
    : pending;
}
