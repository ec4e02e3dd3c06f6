import { Queue } from '../src/queue';

/** A name such as `a1` is the first write of the sender `a`. Capitals are urgent. */
function queueOf(names: string, limits = {}) {
  const queue = new Queue(limits);
  const refusals: string[] = [];
  for (const name of names.split(' ')) {
    const write = {
      sender: name[0]!.toLowerCase(),
      isUrgent: /[A-Z]/.test(name),
      isLong: name.endsWith('!'),
    };
    queue
      .addWrite({ ...write, run: () => name })
      .catch(({ message }) => refusals.push(`${name}: ${message}`));
  }
  return { queue, refusals };
}
const namesOf = (writes: any[]) => writes.map(({ work }) => work.run()).join(' ');

test('senders are served in rotation and in their own order, the urgent writes first', () => {
  const { queue } = queueOf('a1 a2 a3 b1 A1 A2 c1 B1 b2');
  expect(namesOf(queue.takeWrites(99, false))).toBe('A1 B1 A2 a1 b1 c1 a2 b2 a3');
});

test('writes that are put back keep their places', () => {
  const { queue } = queueOf('a1 a2 a3 b1 b2 c1');
  queue.putBack(queue.takeWrites(4, false).slice(1));
  expect([queue.writes, namesOf(queue.takeWrites(99, false))]).toEqual([5, 'b1 c1 a2 b2 a3']);
});

test('a long write is given alone, and never after another batch', () => {
  const { queue } = queueOf('a1 a2! a3');
  const batches = [false, true, false, false].map((isAfter) => namesOf(queue.takeWrites(99, isAfter)));
  expect(batches).toEqual(['a1', '', 'a2!', 'a3']);
});

test("one sender's urgent writes are bounded, and leave room for another's", async () => {
  const { queue, refusals } = queueOf('a1 b1 A1 A2 A3 B1', { writes: 1, urgentWritesPerSender: 2 });
  await new Promise(setImmediate);
  expect(refusals).toEqual([
    expect.stringMatching(/^b1: .*limit of 1 queued commands/),
    expect.stringMatching(/^A3: .*limit of 2 queued urgent commands/),
  ]);
  expect(namesOf(queue.takeAllWrites())).toBe('A1 B1 A2 a1');
});

test('reads are bounded for each sender and for all', async () => {
  const queue = new Queue({ reads: 3, readsPerSender: 2 });
  const reads = [...'aaabc'].map((sender) => queue.addRead(() => sender, sender));
  await expect(reads[2]).rejects.toThrow('This key is at its limit of 2 queued reads');
  await expect(reads[4]).rejects.toThrow('The workspace is at its limit of 3 queued reads');
  expect(queue.takeAllReads().map(({ work }) => work())).toEqual(['a', 'b', 'a']);
});
