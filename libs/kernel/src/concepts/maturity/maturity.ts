import { findEvent, labelOf, Refusal, type DataOf, type LedgerEvent } from '@docket/events';
import { policyOf } from '../../gate/policy';
import type { Tier } from '../../gate/stages/tiers';
import type { Decider } from '../../model/decider';
import { requirePrincipal, type WorkspaceState } from '../../model/state';
import { change, countLabels } from './counting';
import { resets } from './resets';

export const maturity: Decider<'ProposalLabelled' | 'DemotionOrdered'> = {
  allow: { ProposalLabelled: ['REVIEWER'], DemotionOrdered: ['OPERATOR'] },
  decide: {
    ProposalLabelled(state, { actor, data: { proposal, truth, history } }) {
      const { agent, drill, approved, earlier, counted } = history;
      if (agent === actor) throw new Refusal('FORBIDDEN', 'Nobody labels their own proposal.');
      if (state.undecided.has(proposal)) {
        throw new Refusal('CONFLICT', `Proposal ${proposal} is still pending. Label it once it is decided.`);
      }
      const wasPicked = counted.length > 0 || state.maturity.picked(proposal) !== undefined;
      const isNews = truth === 'BAD' && earlier !== 'BAD' && !drill && !wasPicked;
      return isNews ? [{ type: 'BadProposalFound', data: { proposal, agent, approved } }] : [];
    },
    DemotionOrdered(state, { data: { agent, tier } }) {
      requirePrincipal(state, agent);
      requireTier(state, tier);
      return [change(state.maturity.track(agent, tier), 'IMMATURE', 'operator')];
    },
  },
  react(state, input, drawn) {
    if (state.maturity.isEmpty) return [];
    return resets(state, input) ?? countLabels(state, input, drawn);
  },
  evolve: {
    ReviewRequested: (state, { data: { proposal, agent, countsIn } }) =>
      state.maturity.pick({ proposal, agent, tiers: countsIn }),
    SampleDrawn: (state, { time, data: { proposal, agent, countsIn } }) =>
      state.maturity.pick({ proposal, agent, tiers: countsIn, drawnAt: time }),
    // Where several must approve, the label is their joint verdict.
    ProposalReviewed(state, { data: { proposal, approve } }) {
      if (!approve || state.pending.get(proposal)?.isReviewed)
        state.maturity.label(proposal, approve ? 'GOOD' : 'BAD');
    },
    ProposalDecided(state, { data: { proposal, stage } }) {
      const pick = state.maturity.picked(proposal);
      if (!pick || pick.truth) return;
      if (stage !== 'CONFIRMATION') return state.maturity.label(proposal, 'BAD');
      for (const tier of pick.tiers) state.maturity.unpick(proposal, tier);
    },
    ProposalLabelled: (state, { data }) => state.maturity.label(data.proposal, data.truth),
    LabelCounted(state, { data: { proposal, agent, tier, labels, bad, suspicion } }) {
      state.maturity.put({ ...state.maturity.track(agent, tier), labels, bad, suspicion });
      state.maturity.unpick(proposal, tier);
    },
    MaturityChanged(state, { data: { agent, tier, to } }) {
      const track = state.maturity.track(agent, tier);
      if (to === 'MATURE') return state.maturity.put({ ...track, status: to, suspicion: 1 });
      // The count starts from nothing, so what was picked before never enters it.
      for (const { proposal } of [...state.maturity.queueOf(track)]) state.maturity.unpick(proposal, tier);
      state.maturity.put({ agent, tier, status: to, labels: 0, bad: 0 });
    },
  },
};

export function requireTier(state: WorkspaceState, name: string): Tier {
  const tier = policyOf(state).tiers.get(name);
  if (!tier) throw new Refusal('NOT_FOUND', `The policy has no tier ${JSON.stringify(name)}.`);
  return tier;
}

/** The facts that a label carries, from its proposal's events. */
export function labelHistoryOf(
  proposal: number,
  events: readonly LedgerEvent[],
): DataOf<'ProposalLabelled'>['history'] {
  const submitted = findEvent(events, 'ProposalSubmitted');
  if (!submitted) throw new Refusal('NOT_FOUND', `There is no proposal ${proposal}.`);
  return {
    agent: submitted.data.agent,
    drill: submitted.data.drill !== undefined,
    approved: findEvent(events, 'ProposalDecided')?.data.status === 'APPROVED',
    earlier: labelOf(events)?.truth,
    counted: events.flatMap(({ type, data }) =>
      type === 'LabelCounted' ? { tier: data.tier, truth: data.truth } : [],
    ),
  };
}
