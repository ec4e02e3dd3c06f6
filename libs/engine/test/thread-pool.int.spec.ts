import { auditRestarts } from '@docket/stats';
import { eventually } from '@test/api';
import { built } from '@test/built';

const { ThreadPool } = built('libs/engine/src/core/reading/thread-pool');
const LIMITS = { threads: 1, waiting: 2, waitSeconds: 60, timeoutMs: 60_000, heapMb: 256 };

function audit(runs: number, decisionTimes: number): Parameters<typeof auditRestarts> {
  const groups = Array.from({ length: runs / 2 }, (_, task) => ({
    task: String(task),
    runtime: 'model',
    runs: [true, false].map((success) => ({ calls: 5000, success, alarms: [] })),
  }));
  const at = Array.from({ length: decisionTimes }, (_, index) => index + 1);
  return [groups, { budget: 10_000, at, alpha: 0.05, seed: 1, trigger: { onAlarm: false } }];
}
const [SMALL, HUGE] = [audit(2, 1), audit(50_000, 5)];

const outcomeOf = (pool: any, args: unknown, workspace = 'busy') =>
  pool.run(workspace, 'auditRestarts', args, 'Too much.').then(
    ({ cells }: any) => cells.length,
    ({ code, message }: any) => `${code}: ${message}`,
  );

test('past its share of the queue a workspace is refused, another is not, and no thread is kept afterwards', async () => {
  const pool = new ThreadPool(LIMITS);
  const outcomes = await Promise.all(
    ['busy', 'busy', 'busy', 'busy', 'other'].map((name) => outcomeOf(pool, SMALL, name)),
  );
  expect(outcomes).toEqual([1, 1, 1, expect.stringMatching(/^RATE_LIMITED: This workspace .* 2 waiting/), 1]);
  await eventually(() => expect(pool.piscina.threads).toHaveLength(0));
});

test('a task that fills its heap is refused, and the one behind it runs', async () => {
  const pool = new ThreadPool({ ...LIMITS, heapMb: 24 });
  expect(await Promise.all([outcomeOf(pool, HUGE), outcomeOf(pool, SMALL)])).toEqual([
    'TOO_LARGE: Too much.',
    1,
  ]);
});

test('so is one that runs out of time, and its thread is ended', async () => {
  const limits = { ...LIMITS, timeoutMs: 200 };
  const pool = new ThreadPool(limits);
  const outcomes = Promise.all([outcomeOf(pool, HUGE), outcomeOf(pool, SMALL)]);
  await eventually(() => expect(pool.queue.shared.activeCount).toBeGreaterThan(0));
  limits.timeoutMs = LIMITS.timeoutMs;
  expect(await outcomes).toEqual(['TOO_LARGE: Too much.', 1]);
  await eventually(() => expect(pool.piscina.threads).toHaveLength(0));
});
