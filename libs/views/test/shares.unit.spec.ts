import { refusal } from '@test/api';
import { Shares } from '../src/shares';

test('a party with a long queue delays another by one task', async () => {
  const shares = new Shares({ slots: 1, share: 1 });
  const order: string[] = [];
  const run = (party: string) => shares.run(party, async () => order.push(party));
  await Promise.all([...Array(5).fill('busy'), 'quiet'].map(run));
  expect(order).toEqual(['busy', 'busy', 'quiet', 'busy', 'busy', 'busy']);
});

test('a party whose tasks hang leaves slots to others, and its own wait ends in a refusal', async () => {
  const shares = new Shares({ slots: 3, share: 2, patienceMs: 20 });
  let fail!: (error: Error) => void;
  const hanging = new Promise((_, reject) => (fail = reject));
  const held = [1, 2].map(() => shares.run('busy', () => hanging));
  const third = shares.run('busy', async () => 'ran');
  expect(await shares.run('quiet', async () => 'ran')).toBe('ran');
  await expect(third).rejects.toMatchObject(refusal('UNAVAILABLE'));
  fail(new Error('broken'));
  await Promise.allSettled(held);
  expect(await shares.run('busy', async () => 'ran')).toBe('ran');
});
