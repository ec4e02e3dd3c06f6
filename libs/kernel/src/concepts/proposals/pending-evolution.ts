import type { LedgerEvent } from '@docket/events';
import type { Evolve } from '../../model/decider';
import {
  lastDeadline,
  silentMonitors,
  withVerdict,
  withWait,
  type MonitorVerdict,
  type PendingProposal,
} from '../../model/pending-proposal';
import type { WorkspaceState } from '../../model/state';
import { withMonitorStopped } from './interruptions';
import { newPending } from './new-pending';
import { awaitedTiers } from './tally';

export const evolvePending: Evolve = {
  ProposalRouted(state, { data }) {
    const submitted = state.undecided.get(data.proposal);
    if (!submitted) throw new Error(`proposal ${data.proposal} is not waiting for a decision`);
    putWithDeadline(state, newPending(state, submitted, data));
  },
  RuleJudged: addVerdict,
  JudgmentGiven: addVerdict,
  DeadlinePassed: (state, { data }) => putWithDeadline(state, requireRouted(state, data.proposal)),
  ReviewRequested(state, { data: { proposal, deadline } }) {
    state.pending.put(withWait(requireRouted(state, proposal), { isInReview: true, deadline }));
  },
  ProposalDecided(state, { data }) {
    const pending = state.pending.get(data.proposal);
    if (pending) state.pending.put({ ...pending, wait: undefined });
  },
  ObserverTransitioned(state, { data }) {
    for (const pending of state.pending.all()) {
      const changed = withMonitorStopped(pending, data);
      if (changed !== pending) putWithDeadline(state, changed);
    }
  },
};

export function verdictIn(event: LedgerEvent<'JudgmentGiven' | 'RuleJudged'>): MonitorVerdict {
  const monitor = event.type === 'RuleJudged' ? event.data.monitor : event.actor;
  return { monitor, position: event.position, approves: event.data.verdict === 'OK' };
}

function addVerdict(state: WorkspaceState, event: LedgerEvent<'JudgmentGiven' | 'RuleJudged'>): void {
  putWithDeadline(state, withVerdict(requireRouted(state, event.data.proposal), verdictIn(event)));
}

/** Until it is put to review, the next deadline is that of the first tier that still awaits its monitors. */
function putWithDeadline(state: WorkspaceState, pending: PendingProposal): void {
  if (!pending.wait || pending.wait.isInReview) return state.pending.put(pending);
  const [first] = awaitedTiers(state, pending)
    .map(({ judging }) => judging.deadline)
    .sort();
  state.pending.put(
    withWait(pending, { deadline: first ?? lastDeadline(pending.tiers, silentMonitors(pending)) }),
  );
}

function requireRouted(state: WorkspaceState, proposal: number): PendingProposal {
  const pending = state.pending.get(proposal);
  if (!pending) throw new Error(`proposal ${proposal} is not pending`);
  return pending;
}
