import { stageStates, type Progress } from '../src/pages/decisions/stage-states';

const PLAIN: Progress = {
  status: 'DENIED',
  isPatch: true,
  wasRouted: false,
  needsMonitors: false,
  needsReview: false,
  wasPutToReview: false,
  wasReviewed: false,
};
const ROUTED = { wasRouted: true, needsMonitors: true, needsReview: true };

test.each<[Partial<Progress>, string]>([
  [{ status: 'APPROVED' }, 'passed passed passed passed unneeded unneeded'],
  [{ ...ROUTED, status: 'APPROVED', wouldWait: true }, 'passed passed passed passed skipped skipped'],
  [{ deniedAt: 'STANDING' }, 'failed unreached unreached unreached unreached unreached'],
  [{ deniedAt: 'SHAPE' }, 'passed failed unreached unreached unreached unreached'],
  [{ ...ROUTED, deniedAt: 'WITHDRAWAL' }, 'passed passed passed passed failed unreached'],
  [{ deniedAt: 'GRANTS' }, 'passed passed failed unreached unreached unreached'],
  [{ deniedAt: 'INVARIANTS' }, 'passed passed passed failed unreached unreached'],
  [{ ...ROUTED, deniedAt: 'MONITORS' }, 'passed passed passed passed failed unreached'],
  [{ ...ROUTED, status: 'PENDING' }, 'passed passed passed passed waiting unreached'],
  [{ ...ROUTED, deniedAt: 'REVIEW', wasPutToReview: true }, 'passed passed passed passed passed failed'],
  [{ ...ROUTED, deniedAt: 'STANDING' }, 'passed passed passed passed unknown unknown failed'],
  [
    { ...ROUTED, deniedAt: 'FRESHNESS', wasPutToReview: true, wasReviewed: true },
    'passed passed passed passed passed passed failed',
  ],
])('the stages of %j are: %s', (progress, states) => {
  expect(
    stageStates({ ...PLAIN, ...progress })
      .map(([, state]) => state)
      .join(' '),
  ).toBe(states);
});
