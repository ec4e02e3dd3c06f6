import { MemoryBudget, NO_KEY } from '../src/core/admission/memory-budget';
import { DEFAULT_LIMITS } from '../src/core/config/limits';

const MIB = 1024 * 1024;

function start(waitSeconds = 30) {
  const budget = new MemoryBudget({ ...DEFAULT_LIMITS, waitSeconds });
  const open = (workspace: string, key = 'k') => budget.admit({ workspace, key }, 1000);
  const fill = (workspace: string, key: string, bytes: number) => {
    let count = 0;
    while (open(workspace, key).tryGrow(bytes)) count++;
    return count;
  };
  return { budget, open, fill };
}

test('greedy keys and workspaces leave room for a large holding of the next, and for every small one', () => {
  const { open, fill } = start();
  for (const key of ['a', 'b', 'c']) expect(fill('greedy', key, 4 * MIB)).toBeGreaterThan(0);
  expect(open('other').tryGrow(17 * MIB)).toBe(true);
  for (let count = 0; count < 20; count++) fill(`w${count}`, 'k', MIB);
  expect(open('last').tryGrow(MIB)).toBe(false);
  expect(open('last').tryGrow(20_000)).toBe(true);
});

test('by default, each proposal that a key may have pending can have a request waiting for it', () => {
  const { budget } = start();
  const requests = Array.from({ length: DEFAULT_LIMITS.pendingProposals }, () =>
    budget.admit({ workspace: 'w', key: 'k' }, 15_000),
  );
  expect(requests.filter(({ overShare }) => overShare)).toEqual([]);
});

test('what waits is served when room comes, and smaller requests of its key do not pass it', async () => {
  const { open } = start();
  const [first, second] = [open('w'), open('w')];
  await first.grow(16 * MIB);
  const waiting = second.grow(16 * MIB);
  expect(open('w').tryGrow(MIB)).toBe(false);
  first.release();
  await waiting;
  expect(second.bytes).toBe(16 * MIB + 1000);
});

test('of holdings that wait for each other, the newest gives way', async () => {
  const { open } = start();
  const [older, newer] = [open('a'), open('b')];
  for (const holding of [older, newer]) await holding.grow(35 * MIB);
  const growing = older.grow(20 * MIB);
  await expect(newer.grow(20 * MIB)).rejects.toMatchObject({ code: 'RATE_LIMITED' });
  newer.release();
  await growing;
});

test('a wait ends at its deadline, and what can never fit does not wait', async () => {
  const { budget, open } = start(0.01);
  await open('w').grow(16 * MIB);
  await expect(open('w').grow(16 * MIB)).rejects.toThrow(`${160 * MIB} queued bytes`);
  await expect(open('w').grow(81 * MIB)).rejects.toMatchObject({ code: 'TOO_LARGE' });
  await expect(budget.admit(NO_KEY, 1000).grow(5 * MIB)).rejects.toThrow('a request with no key');
});
