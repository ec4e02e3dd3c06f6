// What follows once a pending proposal has been routed, judged, reviewed or confirmed, or its time is up.
import { lastDeadline, type Conclusion, type LedgerEvent } from '@docket/events';
import { Denial, inRulesWords, plainly } from '../../gate/context/denial';
import { policyOf } from '../../gate/policy';
import {
  confirmDeadline,
  isInReview,
  isPutToReview,
  silentMonitors,
  type PendingProposal,
  type Submitted,
} from '../../model/pending-proposal';
import { requirePrincipal, type WorkspaceState } from '../../model/state';
import { secondsAfter } from '../../model/time';
import { tiersSampling } from '../tiers/review-rule';
import { approval, catchDenial, denial } from './decision';
import { recheck } from './recheck';
import { withShares } from './spending';
import { approvalsOf, awaitedTiers, monitorsDenial } from './tally';

export interface Step {
  time: string;
  /** A reviewer's or the user's no. */
  refusal?: LedgerEvent<'ProposalReviewed' | 'ProposalConfirmed'>;
  /** Given if the gate has just been passed, and need not run again. */
  allowedBy?: number[];
}

/** Gives nothing while the proposal must go on waiting. Reviewers and the user may answer in either order. */
export function advance(
  state: WorkspaceState,
  pending: PendingProposal,
  submitted: Submitted,
  step: Step,
): Conclusion[] {
  const { time } = step;
  const obstacle = peoplesDenial(state, pending, step) ?? monitorsDenial(state, pending, time);
  if (obstacle) return [denial(state, submitted, obstacle)];
  if (awaitedTiers(state, pending).length > 0 || isInReview(pending)) return [];

  const needsReview = isPutToReview(pending) && !pending.isReviewed;
  const needsUser = confirmDeadline(pending) !== undefined;
  if (
    pending.isDrill ? (needsReview || needsUser) && passesForReal(pending, time) : needsUser && !needsReview
  )
    return [];
  return catchDenial(state, submitted, () => {
    const { allowedBy, shares } = step.allowedBy
      ? { allowedBy: step.allowedBy, shares: [] }
      : recheck(state, pending, submitted, time);
    const drawn =
      needsReview && !pending.isDrill
        ? [reviewRequest(state, pending, submitted, time)]
        : approvalAndSample(state, pending, submitted, allowedBy);
    return withShares(drawn, submitted, shares);
  });
}

function approvalAndSample(
  state: WorkspaceState,
  pending: PendingProposal,
  submitted: Submitted,
  allowedBy: number[],
): Conclusion[] {
  const { id: proposal, agent, verdicts, reviews, confirmation, delegation } = pending;
  const judgments =
    verdicts.length === 0 ? undefined : approvalsOf(state, pending).map(({ position }) => position);
  const approved = approval(state, submitted, {
    allowedBy,
    judgments,
    review: reviews?.at(-1)?.position,
    confirmation,
    delegation,
  });
  const countsIn = pending.isReviewed ? [] : tiersCounting(state, pending, submitted);
  return countsIn.length === 0
    ? [approved]
    : [approved, { type: 'SampleDrawn', data: { proposal, agent, countsIn } }];
}

/** No person sees a drill, but it waits as if one did while a monitor could still notice the difference. */
function passesForReal(pending: PendingProposal, time: string): boolean {
  return time < (lastDeadline(pending.tiers, silentMonitors(pending)) ?? '');
}

function peoplesDenial(
  state: WorkspaceState,
  pending: PendingProposal,
  { time, refusal }: Step,
): Denial | undefined {
  const confirmBy = pending.isDrill ? undefined : confirmDeadline(pending);
  const rule = pending.tiers.find((tier) => tier.confirmBy !== undefined)?.name;
  if (isInReview(pending) && (pending.wait?.reviewDeadline ?? '') <= time)
    return new Denial(
      'REVIEW',
      'DEADLINE',
      pending.reviews ? 'Too few reviewers approved it in time.' : 'Nobody reviewed it in time.',
    );
  if (confirmBy !== undefined && confirmBy <= time)
    return new Denial('CONFIRMATION', 'DEADLINE', 'The user did not confirm it in time.', { rule });
  if (!refusal) return undefined;
  if (refusal.type === 'ProposalConfirmed')
    return new Denial('CONFIRMATION', 'REVIEW', 'The user said no.', {
      basis: { confirmation: refusal.position },
      rule,
    });
  const [message] = pending.tiers.flatMap(({ name, reviewSeconds }) =>
    reviewSeconds === undefined ? [] : (policyOf(state).tiers.get(name)?.message ?? []),
  );
  const wording = inRulesWords(plainly('A reviewer refused it.'), message);
  return new Denial('REVIEW', 'REVIEW', wording, { basis: { review: refusal.position }, message });
}

function reviewRequest(
  state: WorkspaceState,
  pending: PendingProposal,
  submitted: Submitted,
  time: string,
): Conclusion {
  const asking = pending.tiers.filter(({ reviewSeconds }) => reviewSeconds !== undefined);
  return {
    type: 'ReviewRequested',
    data: {
      proposal: pending.id,
      agent: pending.agent,
      tiers: asking.map(({ name }) => name),
      deadline: secondsAfter(time, Math.min(...asking.map(({ reviewSeconds = 0 }) => reviewSeconds))),
      countsIn: tiersCounting(state, pending, submitted),
    },
  };
}

/** The tiers whose maturity will count its label: those that ask for a review, and those that draw it. */
function tiersCounting(state: WorkspaceState, pending: PendingProposal, { data }: Submitted): string[] {
  if (pending.isDrill || pending.wait?.runtime !== requirePrincipal(state, pending.agent).runtime) return [];
  const drawing = tiersSampling(state, pending.agent, data.draw);
  return pending.tiers
    .filter(({ name, reviewSeconds }) => reviewSeconds !== undefined || drawing.includes(name))
    .map(({ name }) => name)
    .filter((name) => policyOf(state).tiers.has(name));
}
