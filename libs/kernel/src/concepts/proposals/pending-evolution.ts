import { lastDeadline, type LedgerEvent } from '@docket/events';
import type { Evolve } from '../../model/decider';
import {
  confirmDeadline,
  isInReview,
  silentMonitors,
  withVerdict,
  withWait,
  type MonitorVerdict,
  type PendingProposal,
} from '../../model/pending-proposal';
import type { WorkspaceState } from '../../model/state';
import { withReview } from '../tiers/reviewers';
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
    putWithDeadline(state, withWait(requireRouted(state, proposal), { reviewDeadline: deadline }));
  },
  ProposalReviewed(state, event) {
    const pending = requireRouted(state, event.data.proposal);
    if (event.data.approve) putWithDeadline(state, withReview(state, pending, event));
  },
  ProposalConfirmed(state, { position, data: { proposal, approve } }) {
    if (approve) putWithDeadline(state, { ...requireRouted(state, proposal), confirmation: position });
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

function putWithDeadline(state: WorkspaceState, pending: PendingProposal): void {
  if (!pending.wait) return state.pending.put(pending);
  const { reviewDeadline } = pending.wait;
  const forMonitors =
    reviewDeadline === undefined ? awaitedTiers(state, pending).map(({ judging }) => judging.deadline) : [];
  const forPeople = pending.isDrill
    ? [forMonitors.length === 0 ? lastDeadline(pending.tiers, silentMonitors(pending)) : undefined]
    : [isInReview(pending) ? reviewDeadline : undefined, confirmDeadline(pending)];
  const [deadline] = [...forMonitors, ...forPeople].sort();
  state.pending.put(withWait(pending, { deadline }));
}

function requireRouted(state: WorkspaceState, proposal: number): PendingProposal {
  const pending = state.pending.get(proposal);
  if (!pending) throw new Error(`proposal ${proposal} is not pending`);
  return pending;
}
