import { awaitedInWords } from '../src/domain/awaited';
import { stageStates, type Progress } from '../src/pages/decisions/stage-states';

const PLAIN: Progress = {
  status: 'DENIED',
  isPatch: true,
  hasSession: false,
  tookShare: false,
  wasRouted: false,
  needed: [],
  done: [],
};
const ROUTED: Partial<Progress> = { wasRouted: true, needed: ['monitors', 'review'] };
const statesOf = (progress: Partial<Progress>) => stageStates({ ...PLAIN, ...progress });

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
  [{ ...ROUTED, deniedAt: 'REVIEW', done: ['monitors'] }, 'passed passed passed passed passed failed'],
  [{ ...ROUTED, deniedAt: 'STANDING' }, 'passed passed passed passed unknown unknown failed'],
  [
    { ...ROUTED, deniedAt: 'FRESHNESS', done: ['monitors', 'review'] },
    'passed passed passed passed passed passed failed',
  ],
])('the stages of %j are: %s', (progress, states) => {
  expect(
    statesOf(progress)
      .map(([, state]) => state)
      .join(' '),
  ).toBe(states);
});

const BOTH: Partial<Progress> = { wasRouted: true, needed: ['review', 'confirmation'] };

test.each<[Partial<Progress>, object]>([
  [{ deniedAt: 'SESSION' }, { form: 'passed', session: 'failed', grants: 'unreached' }],
  [{ deniedAt: 'BUDGETS' }, { grants: 'passed', budgets: 'failed', monitors: 'unreached' }],
  [{ deniedAt: 'TIERS' }, { tiers: 'failed', monitors: 'unreached' }],
  [
    { ...BOTH, status: 'PENDING' },
    { review: 'waiting', confirmation: 'waiting' },
  ],
  [
    { ...BOTH, status: 'APPROVED', done: ['review'], isDelegated: true },
    { review: 'passed', confirmation: 'delegated' },
  ],
  [
    { ...BOTH, status: 'PENDING', done: ['confirmation'] },
    { review: 'waiting', confirmation: 'passed' },
  ],
  [
    { ...BOTH, deniedAt: 'CONFIRMATION' },
    { review: 'unknown', confirmation: 'failed' },
  ],
  [
    { ...BOTH, deniedAt: 'REVIEW', done: ['confirmation'] },
    { review: 'failed', confirmation: 'passed' },
  ],
  [
    { ...BOTH, deniedAt: 'WITHDRAWAL', done: ['review'] },
    { review: 'passed', confirmation: 'failed' },
  ],
  [
    { ...BOTH, deniedAt: 'BUDGETS', tookShare: true },
    { budgets: 'passed', commit: 'failed' },
  ],
])('the stages of %j include %j', (progress, states) => {
  expect(Object.fromEntries(statesOf(progress))).toMatchObject(states);
});

test('what a proposal waits for is told in words', () => {
  const tiers = (...each: [number, ...string[]][]) => ({
    tiers: each.map(([count, ...approvedBy]) => ({ count, approvedBy })),
  });
  expect([
    awaitedInWords({ awaits: ['MONITORS', 'REVIEW', 'CONFIRMATION'] }),
    awaitedInWords({ awaits: ['REVIEW'], reviewProgress: tiers([2]) }),
    awaitedInWords({ awaits: ['REVIEW'], reviewProgress: tiers([2, 'ann']) }),
    awaitedInWords({ awaits: ['REVIEW'], reviewProgress: tiers([3, 'ann'], [1]) }),
  ]).toEqual([
    "its monitors, review and the user's confirmation",
    '2 reviewers',
    'another reviewer',
    'at least 2 more reviewers',
  ]);
});
