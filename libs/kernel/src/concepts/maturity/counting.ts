// Turns the truths that an input brings into counted labels and changes of maturity.
import type { Conclusion, DataOf, Input, MaturityStatus, Truth } from '@docket/events';
import { meetsMaturityBar, nextSuspicion, suspicionLimit, type MaturityBar } from '@docket/stats';
import { policyOf } from '../../gate/policy';
import type { MaturityTrack } from '../../model/maturity-book';
import type { WorkspaceState } from '../../model/state';
import { withReview } from '../tiers/reviewers';

interface Labelled {
  proposal: number;
  truth: Truth;
}

/** Null where the user has ended a review, which is no label. */
type Truths = Map<number, Truth | null>;

export function countLabels(state: WorkspaceState, input: Input, drawn: readonly Conclusion[]): Conclusion[] {
  const truths = truthsFrom(state, input, drawn);
  const agents = new Set(
    [...truths.keys()].flatMap((proposal) => state.maturity.picked(proposal)?.agent ?? []),
  );
  if (input.type === 'ProposalLabelled') agents.add(input.data.history.agent);

  return [...agents]
    .flatMap((agent) => state.maturity.tracksOf(agent))
    .flatMap((track) => {
      const bar = policyOf(state).tiers.get(track.tier)?.maturity;
      return bar ? count(track, [...correction(input, track), ...ready(state, track, truths)], bar) : [];
    });
}

export function change(
  { agent, tier, status, labels, bad }: MaturityTrack,
  to: MaturityStatus,
  trigger: DataOf<'MaturityChanged'>['trigger'],
): Conclusion {
  return { type: 'MaturityChanged', data: { agent, tier, from: status, to, trigger, labels, bad } };
}

function truthsFrom(state: WorkspaceState, input: Input, drawn: readonly Conclusion[]): Truths {
  const truths: Truths = new Map();
  // Only a review picks a proposal before its decision, and one that ends with no verdict counts as BAD.
  for (const { type, data } of drawn) {
    const pick = type === 'ProposalDecided' && state.maturity.picked(data.proposal);
    if (pick && !pick.truth) truths.set(data.proposal, data.stage === 'CONFIRMATION' ? null : 'BAD');
  }
  if (input.type === 'ProposalReviewed') {
    const { proposal, approve } = input.data;
    const pending = state.pending.get(proposal);
    if (!approve) truths.set(proposal, 'BAD');
    else if (pending && withReview(state, pending, input).isReviewed) truths.set(proposal, 'GOOD');
  }
  if (input.type === 'ProposalLabelled') truths.set(input.data.proposal, input.data.truth);
  return truths;
}

/** A counted GOOD that turns out BAD counts once more, at once. No correction ever removes a BAD. */
function correction(input: Input, { tier }: MaturityTrack): Labelled[] {
  if (input.type !== 'ProposalLabelled' || input.data.truth !== 'BAD') return [];
  const counted = input.data.history.counted.filter((each) => each.tier === tier);
  return counted.length > 0 && counted.every(({ truth }) => truth === 'GOOD') ? [input.data] : [];
}

/** In the order picked, up to the first that is still unlabelled. */
function* ready(state: WorkspaceState, track: MaturityTrack, truths: Truths): Generator<Labelled> {
  for (const { proposal, truth: earlier } of state.maturity.queueOf(track)) {
    if (truths.get(proposal) === null) continue;
    const truth = truths.get(proposal) ?? earlier;
    if (!truth) return;
    yield { proposal, truth };
  }
}

function count(start: MaturityTrack, labelled: Labelled[], bar: MaturityBar): Conclusion[] {
  const conclusions: Conclusion[] = [];
  let track = start;
  for (const { proposal, truth } of labelled) {
    const { agent, tier, status } = track;
    const isBad = truth === 'BAD';
    const counts = {
      labels: track.labels + 1,
      bad: track.bad + Number(isBad),
      suspicion: status === 'MATURE' ? nextSuspicion(track.suspicion ?? 1, isBad, bar.tolerance) : undefined,
    };
    track = { ...track, ...counts };
    conclusions.push({ type: 'LabelCounted', data: { proposal, agent, tier, truth, ...counts } });

    if ((counts.suspicion ?? 0) >= suspicionLimit(bar))
      return [...conclusions, change(track, 'DEGRADED', 'labels')];
    if (status !== 'MATURE' && meetsMaturityBar(track, bar)) {
      conclusions.push(change(track, 'MATURE', 'labels'));
      track = { ...track, status: 'MATURE' };
    }
  }
  return conclusions;
}
