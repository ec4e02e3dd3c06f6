import { TaskQueue } from '../src/core/admission/task-queue';

const RULES = { what: 'replays', atOnce: 1, waitingPerKey: 3, waitSeconds: 30 };

beforeEach(() => jest.useFakeTimers({ doNotFake: ['nextTick'] }));
afterEach(() => jest.useRealTimers());

test("a key's task does not wait behind all of another's", async () => {
  const [queue, order] = [new TaskQueue(RULES), [] as string[]];
  await Promise.all(['a', 'a', 'a', 'a', 'b'].map((key) => queue.run(key, async () => order.push(key))));
  expect(order.join('')).toBe('abaaa');
});

test('past its bound a key is refused, and no other', async () => {
  const queue = new TaskQueue(RULES);
  const outcomes = await Promise.allSettled([...'aaaaab'].map((key) => queue.run(key, async () => key)));
  expect(outcomes.slice(3)).toMatchObject([
    { value: 'a' },
    { reason: { code: 'RATE_LIMITED', message: expect.stringContaining('limit of 3 waiting replays') } },
    { value: 'b' },
  ]);
});

test('a task that waits too long is refused, and never runs', async () => {
  const [queue, late] = [new TaskQueue(RULES), jest.fn()];
  const slow = queue.run('a', () => new Promise((done) => setTimeout(done, 60_000, 'done')));
  const refused = expect(queue.run('b', late)).rejects.toThrow('limit of 30 seconds');
  await jest.advanceTimersByTimeAsync(61_000);
  await refused;
  expect(await slow).toBe('done');
  await expect(queue.run('b', () => Promise.reject(new Error('its own')))).rejects.toThrow('its own');
  expect(late).not.toHaveBeenCalled();
});
