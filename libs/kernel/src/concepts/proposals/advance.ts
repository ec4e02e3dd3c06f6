// What follows once a pending proposal has been routed, judged or reviewed, or its time is up.
import type { Conclusion } from '@docket/events';
import { Denial } from '../../gate/context/denial';
import { policyOf } from '../../gate/policy';
import {
  lastDeadline,
  silentMonitors,
  type PendingProposal,
  type Submitted,
} from '../../model/pending-proposal';
import { requirePrincipal, type WorkspaceState } from '../../model/state';
import { secondsAfter } from '../../model/time';
import { tiersSampling } from '../tiers/review-rule';
import { approval, catchDenial, denial } from './decision';
import { isPutToReview, recheck } from './recheck';
import { approvalsOf, awaitedTiers, monitorsDenial } from './tally';

export interface Step {
  time: string;
  review?: { position: number; approves: boolean };
  /** Given if the gate has just been passed, and need not run again. */
  allowedBy?: number[];
}

/** Gives nothing while the proposal must go on waiting. */
export function advance(
  state: WorkspaceState,
  pending: PendingProposal,
  submitted: Submitted,
  step: Step,
): Conclusion[] {
  const { time, review } = step;
  const obstacle = reviewDenial(pending, step) ?? monitorsDenial(state, pending, time);
  if (obstacle) return [denial(state, submitted, obstacle)];
  if (awaitedTiers(state, pending).length > 0) return [];

  const awaitsReview = isPutToReview(pending) && !review;
  if (awaitsReview && (pending.wait?.isInReview || passesForReal(pending, time))) return [];
  return catchDenial(state, submitted, () => {
    const allowedBy = step.allowedBy ?? recheck(state, pending, submitted, time);
    if (awaitsReview && !pending.isDrill) return [reviewRequest(state, pending, submitted, time)];

    const judgments =
      pending.verdicts.length === 0 ? undefined : approvalsOf(state, pending).map(({ position }) => position);
    const approved = approval(state, submitted, { allowedBy, judgments, review: review?.position });
    const countsIn = review ? [] : tiersCounting(state, pending, submitted);
    if (countsIn.length === 0) return [approved];
    return [
      approved,
      { type: 'SampleDrawn', data: { proposal: pending.id, agent: pending.agent, countsIn } },
    ];
  });
}

/** No reviewer sees a drill, but it waits as if one did while a monitor could still notice the difference. */
function passesForReal(pending: PendingProposal, time: string): boolean {
  return pending.isDrill && time < (lastDeadline(pending.tiers, silentMonitors(pending)) ?? '');
}

function reviewDenial({ wait }: PendingProposal, { time, review }: Step): Denial | undefined {
  if (wait?.isInReview && (wait.deadline ?? '') <= time) {
    return new Denial('REVIEW', 'DEADLINE', 'Nobody reviewed it in time.');
  }
  return review?.approves === false
    ? new Denial('REVIEW', 'REVIEW', 'A reviewer refused it.', { basis: { review: review.position } })
    : undefined;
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
