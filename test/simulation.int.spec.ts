import { seedRanges } from '@test/seeds';
import { simulate } from './simulation/simulation';

test.each(seedRanges(100, 25))(
  'every promise holds under faults, for the seeds %d to %d',
  async (first, last) => {
    for (let seed = first; seed <= last; seed++) await simulate(seed);
  },
);

test('a seed gives the same run again, and another seed another', async () => {
  const digests = [];
  for (const seed of [1, 2, 3, 3, 2, 1]) digests.push(await simulate(seed));
  expect(digests.toReversed()).toEqual(digests);
  expect(new Set(digests).size).toBe(3);
});

test('the runs meet every fault and every outcome', async () => {
  const counts = new Map<string, number>();
  const unmet = () =>
    [
      ...['failed commits', 'slow commits', 'fenced commits', 'commits whose answer is lost'],
      ...['commits that land after their error', 'crashes', 'crashes in a commit', 'clock jumps'],
      ...['successors of failed commits', 'successors of commits whose answer is lost'],
      ...['successors of commits that land after their error', 'successors of commits that succeed'],
      ...['APPROVED', 'FORBIDDEN', 'CONFLICT', 'MONITORS', 'REVIEW', 'DEADLINE', 'WITHDRAWN'],
      ...['HALTED', 'SUSPENDED', 'REVOKED', 'CallClaimed', 'LeaseExpired'],
      ...['claims in the same commit', 'claims by a repeated proposal', 'voided claims', 'lost claims'],
      ...['refusals for the clock', 'ClockCorrected', 'DENYs issued again', 'lifts', 'stale lifts'],
    ].filter((what) => !counts.has(what));
  for (let seed = 1; seed <= 50 && unmet().length > 0; seed++) await simulate(seed, counts);
  expect(unmet()).toEqual([]);
});
