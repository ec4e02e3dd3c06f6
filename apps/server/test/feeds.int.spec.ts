import { Api, eventually, refusal } from '@test/api';
import { built } from '@test/built';
import { many, openSubscriptions } from '@test/raw-client';
import { serve } from '@test/server';
import { firstFromSubscription, subscribe } from '@test/subscribe';

const { WorkspaceLedger } = built('libs/ledger/src');
const { History } = built('libs/ledger/src/history');

let admin: Api;
let agent: Api;

beforeAll(async () => {
  ({ admin } = await serve('sqlite', { DOCKET_LIMIT_SUBSCRIPTIONS: '400' }));
  agent = await admin.agentWith('agent', ['CALL', 'tool:*']);
});
afterEach(() => void jest.restoreAllMocks());

/** Each has been sent one event by the time that this returns, so all of them are open. */
async function follow(reader: Api, type: string, count: number) {
  const after = (await admin.size()) - 1;
  const where = `{ types: ["${type}", "TreeCreated"] }`;
  const query = `subscription { events(after: ${after}, where: ${where}) { position content } }`;
  const socket = await openSubscriptions(admin.url, reader.key!, query, count);
  const messages: any[] = [];
  socket.on('message', (text) => messages.push(JSON.parse(String(text))));
  await admin.createTree(`t${after}`, 1);
  await eventually(() => expect(messages).toHaveLength(count));
  return { socket, first: messages.splice(0), messages };
}

function countReads() {
  const spies = [
    jest.spyOn(WorkspaceLedger.prototype, 'readLeaves'),
    jest.spyOn(History.prototype, 'readAt'),
  ];
  const checks = jest.spyOn(WorkspaceLedger.prototype, 'read');
  return () => ({
    pages: spies.reduce((sum, spy) => sum + spy.mock.calls.length, 0),
    checks: checks.mock.calls.filter(([, sender]) => sender !== undefined).length,
  });
}

test('a decision costs no read for subscriptions that it does not concern, and one page for all that it does', async () => {
  const unconcerned = await follow(await admin.register('idle', ['AUDITOR']), 'KeyRotated', 50);
  const reads = countReads();
  await many(10, () => agent.propose({ tool: 'x' }));
  expect(reads()).toEqual({ pages: 0, checks: 0 });

  const concerned = await follow(await admin.register('busy', ['AUDITOR']), 'ProposalSubmitted', 50);
  const before = reads();
  await agent.propose({ tool: 'x', args: { n: 1 } });
  await eventually(() => expect(concerned.messages).toHaveLength(50));
  expect(concerned.messages[49].payload.data.events.content.args).toEqual({ n: 1 });
  expect(reads()).toEqual({ pages: before.pages + 2, checks: before.checks });
  for (const { socket } of [unconcerned, concerned]) socket.terminate();
});

test('a revocation ends a feed whose filter matches nothing', async () => {
  const { messages, socket } = await follow(await admin.register('leaver', ['AUDITOR']), 'KeyRotated', 1);
  await admin.order('revoke', 'leaver');
  await eventually(() => expect(messages[0].payload[0].extensions.code).toBe('FORBIDDEN'));
  socket.terminate();
});

test('a feed gives small and large events in order, with no gap, while the ledger grows', async () => {
  const after = (await admin.size()) - 1;
  const propose = (n: number) =>
    agent.propose({ tool: 'x', args: { a: 'x'.repeat([10, 9000, 40_000][n % 3]) } });
  await many(60, propose);
  const feed = subscribe(admin, `subscription { events(after: ${after}) { position content } }`);
  await many(30, propose);
  await eventually(() => expect(feed.received).toHaveLength(180));
  expect(feed.received).toEqual(
    await admin.all(`events(where: {},`, 'position content').then((all) => all.slice(after + 1)),
  );
  await feed.close();
});

test("a workspace's subscriptions leave room for another's", async () => {
  const readers = await many(3, (n) => admin.register(`greedy${n}`, ['AUDITOR']));
  const feeds = [];
  for (const reader of readers) feeds.push(await follow(reader, 'KeyRotated', 100));
  const refused = feeds[2].first.find(({ type }) => type === 'error').payload[0];
  expect({ ...refused.extensions, ...refused }).toMatchObject(
    refusal('RATE_LIMITED', 'limit of 400 subscriptions'),
  );
  const other = await admin.newWorkspace();
  expect(await firstFromSubscription(other, 'subscription { events(after: 0) { position } }')).toEqual({
    position: 1,
  });
  for (const { socket } of feeds) socket.terminate();
});
