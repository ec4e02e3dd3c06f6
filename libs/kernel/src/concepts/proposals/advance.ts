// What follows once a held proposal has been routed, judged or reviewed, or its time is up.
import type { Conclusion } from '@docket/events';
import { Denial } from '../../gate/denial';
import { tiersSampling } from '../../gate/tiers/review-rule';
import { lastDeadline, silentMonitors, type Hold, type Submitted } from '../../model/pending-proposal';
import { requirePrincipal, type WorkspaceState } from '../../model/state';
import { secondsAfter } from '../../model/time';
import { policyOf } from '../../rules/policy/compile';
import { approval, catchDenial, denial } from './decision';
import { isPutToReview, recheck } from './recheck';
import { approvalsOf, awaitedTiers, monitorsDenial } from './tally';

export interface Step {
  time: string;
  review?: { position: number; approves: boolean };
  /** Given if the first five stages have just been passed, and need not run again. */
  allowedBy?: number[];
}

/** Gives nothing while the proposal must go on waiting. */
export function advance(state: WorkspaceState, hold: Hold, submitted: Submitted, step: Step): Conclusion[] {
  const { time, review } = step;
  const obstacle = reviewDenial(hold, step) ?? monitorsDenial(state, hold, time);
  if (obstacle) return [denial(state, submitted, obstacle)];
  if (awaitedTiers(state, hold).length > 0) return [];

  const awaitsReview = isPutToReview(hold) && !review;
  if (awaitsReview && (hold.wait?.isInReview || passesForReal(hold, time))) return [];
  return catchDenial(state, submitted, () => {
    const allowedBy = step.allowedBy ?? recheck(state, hold, submitted, time);
    if (awaitsReview && !hold.isDrill) return [reviewRequest(state, hold, submitted, time)];

    const judgments =
      hold.verdicts.length === 0 ? undefined : approvalsOf(state, hold).map(({ position }) => position);
    const approved = approval(state, submitted, { allowedBy, judgments, review: review?.position });
    const countsIn = review ? [] : tiersCounting(state, hold, submitted);
    if (countsIn.length === 0) return [approved];
    return [approved, { type: 'SampleDrawn', data: { proposal: hold.id, agent: hold.agent, countsIn } }];
  });
}

/** No reviewer sees a drill, but it waits as if one did while a monitor could still notice the difference. */
function passesForReal(hold: Hold, time: string): boolean {
  return hold.isDrill && time < (lastDeadline(hold.tiers, silentMonitors(hold)) ?? '');
}

function reviewDenial({ wait }: Hold, { time, review }: Step): Denial | undefined {
  if (wait?.isInReview && (wait.deadline ?? '') <= time) {
    return new Denial('DEADLINE', 'Nobody reviewed it in time.');
  }
  return review?.approves === false
    ? new Denial('REVIEW', 'A reviewer refused it.', { review: review.position })
    : undefined;
}

function reviewRequest(state: WorkspaceState, hold: Hold, submitted: Submitted, time: string): Conclusion {
  const asking = hold.tiers.filter(({ reviewSeconds }) => reviewSeconds !== undefined);
  return {
    type: 'ReviewRequested',
    data: {
      proposal: hold.id,
      agent: hold.agent,
      tiers: asking.map(({ name }) => name),
      deadline: secondsAfter(time, Math.min(...asking.map(({ reviewSeconds = 0 }) => reviewSeconds))),
      countsIn: tiersCounting(state, hold, submitted),
    },
  };
}

/** The tiers whose maturity will count its label: those that ask for a review, and those that draw it. */
function tiersCounting(state: WorkspaceState, hold: Hold, { data }: Submitted): string[] {
  if (hold.isDrill || hold.wait?.runtime !== requirePrincipal(state, hold.agent).runtime) return [];
  const drawing = tiersSampling(state, hold.agent, data.draw);
  return hold.tiers
    .filter(({ name, reviewSeconds }) => reviewSeconds !== undefined || drawing.includes(name))
    .map(({ name }) => name)
    .filter((name) => policyOf(state).tiers.has(name));
}
