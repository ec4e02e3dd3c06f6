import type { LedgerEvent } from '@docket/events';
import type { Evolve } from '../../model/decider';
import {
  lastDeadline,
  silentMonitors,
  withVerdict,
  withWait,
  type HeldVerdict,
  type Hold,
} from '../../model/pending-proposal';
import type { WorkspaceState } from '../../model/state';
import { withMonitorStopped } from './interruptions';
import { newHold } from './new-pending';
import { awaitedTiers } from './tally';

export const evolveHolds: Evolve = {
  ProposalRouted(state, { data }) {
    const submitted = state.undecided.get(data.proposal);
    if (!submitted) throw new Error(`proposal ${data.proposal} is not waiting for a decision`);
    putWithDeadline(state, newHold(state, submitted, data));
  },
  RuleJudged: addVerdict,
  JudgmentGiven: addVerdict,
  DeadlinePassed: (state, { data }) => putWithDeadline(state, requireHold(state, data.proposal)),
  ReviewRequested(state, { data: { proposal, deadline } }) {
    state.holds.put(withWait(requireHold(state, proposal), { isInReview: true, deadline }));
  },
  ProposalDecided(state, { data }) {
    const hold = state.holds.get(data.proposal);
    if (hold) state.holds.put({ ...hold, wait: undefined });
  },
  ObserverTransitioned(state, { data }) {
    for (const hold of state.holds.all()) {
      const changed = withMonitorStopped(hold, data);
      if (changed !== hold) putWithDeadline(state, changed);
    }
  },
};

export function verdictIn(event: LedgerEvent<'JudgmentGiven' | 'RuleJudged'>): HeldVerdict {
  const monitor = event.type === 'RuleJudged' ? event.data.monitor : event.actor;
  return { monitor, position: event.position, approves: event.data.verdict === 'OK' };
}

function addVerdict(state: WorkspaceState, event: LedgerEvent<'JudgmentGiven' | 'RuleJudged'>): void {
  putWithDeadline(state, withVerdict(requireHold(state, event.data.proposal), verdictIn(event)));
}

/** Until it is put to review, the next deadline is that of the first tier that still awaits its monitors. */
function putWithDeadline(state: WorkspaceState, hold: Hold): void {
  if (!hold.wait || hold.wait.isInReview) return state.holds.put(hold);
  const [first] = awaitedTiers(state, hold)
    .map(({ judging }) => judging.deadline)
    .sort();
  state.holds.put(withWait(hold, { deadline: first ?? lastDeadline(hold.tiers, silentMonitors(hold)) }));
}

function requireHold(state: WorkspaceState, proposal: number): Hold {
  const hold = state.holds.get(proposal);
  if (!hold) throw new Error(`proposal ${proposal} is not held`);
  return hold;
}
