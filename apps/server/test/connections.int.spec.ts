import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Api, eventually, refusal } from '@test/api';
import {
  chunk,
  graphqlRequest,
  head,
  jsonHead,
  many,
  openSubscriptions,
  openWebSocket,
  RawClient,
} from '@test/raw-client';
import { serve } from '@test/server';

const MIB = 1024 * 1024;
const ME = '{"query":"{ me { id } }"}';

async function start(limits: Record<string, number>) {
  const variables = Object.entries(limits).map(([name, value]) => [`DOCKET_LIMIT_${name}`, String(value)]);
  const { admin, url } = await serve('sqlite', Object.fromEntries(variables));
  const agent = await admin.agentWith('agent', ['CALL', 'tool:*']);
  const neighbour = await (await admin.newWorkspace()).agentWith('agent', ['CALL', 'tool:*']);
  const send = (text?: string) => RawClient.send(url, text);
  const expectOthersServed = async () => {
    expect((await neighbour.propose({ tool: 'x', args: { a: 'x'.repeat(20_000) } })).status).toBe('APPROVED');
    expect((await admin.order('halt')).to).toBe('HALTED');
    await admin.order('liftHalt');
  };
  return { admin, agent, url, send, expectOthersServed };
}

const hears = (client: RawClient, words: RegExp) => eventually(() => expect(client.heard).toMatch(words));

describe('deadlines', () => {
  let server: Awaited<ReturnType<typeof start>>;
  beforeAll(async () => {
    server = await start({ STALL_SECONDS: 1, QUEUED_BYTES: 16 * MIB, PIPELINED_REQUESTS: 4 });
  });

  test('headers, bodies and sockets that do not arrive are ended, with the limit named', async () => {
    const { send, agent, url } = server;
    const silent = await send();
    const halfHeaders = await send('POST /graphql HTTP/1.1\r\nhost: x\r\n');
    const noBody = await send(jsonHead('/graphql', agent.key, MIB));
    const noCall = await send(`${jsonHead('/v1/calls', agent.key, 100)}{"tool"`);
    const trickling = await send(jsonHead('/graphql', null));
    const trickle = setInterval(() => trickling.socket.write(chunk(' ')), 400);
    const [mute, keyless] = await many(2, () => openWebSocket(url));
    keyless.send('{"type":"connection_init"}');
    const clients = [silent, halfHeaders, noBody, noCall, trickling].map((client) => client.listen());
    await Promise.all([once(mute, 'close'), once(keyless, 'close')]);
    await eventually(() => expect(clients.map(({ isClosed }) => isClosed)).not.toContain(false));
    clearInterval(trickle);
    for (const { heard } of [silent, halfHeaders])
      expect(heard).toMatch(/ 408 [^]*headers .* limit of 1 seconds/);
    for (const { heard } of [noBody, trickling])
      expect(heard).toMatch(/ 429 [^]*"errors".*body .* limit of 1 seconds/);
    expect(noCall.heard).toMatch(/\r\n\r\n{"code":"RATE_LIMITED","message":"The request's body/);
  });

  test('a slow body that keeps coming is read, whether its length is announced or not', async () => {
    const part = ' '.repeat(70_000);
    const announced = await server.send(
      jsonHead('/graphql', server.agent.key, ME.length + 6 * part.length) + ME,
    );
    const chunked = await server.send(jsonHead('/graphql', server.agent.key) + [...ME].map(chunk).join(''));
    for (let count = 0; count < 6; count++) {
      await sleep(300);
      announced.socket.write(part);
      chunked.socket.write(chunk(part));
    }
    chunked.socket.write(chunk(''));
    for (const client of [announced, chunked]) await hears(client.listen(), /"id":"agent"/);
  });

  test('pipelined requests are answered in order up to the limit, then refused, and then cut off', async () => {
    const request = graphqlRequest(server.admin.key, '{ me { id } }');
    const few = (await server.send(request.repeat(6))).listen();
    await eventually(() =>
      expect(few.heard.match(/(?<=HTTP\/1.1 )\d+/g)?.join()).toBe('200,200,200,200,429,429'),
    );
    expect(few.heard).toContain('limit of 4 unanswered requests');
    // The router and Node answer the last two themselves.
    for (const each of [request, head('GET', '/%', null), 'GET / HTTP/1.1\r\n\r\n']) {
      const flood = (await server.send(each.repeat(1000))).listen();
      await eventually(() => expect(flood.isClosed).toBe(true));
      expect(flood.heard.split('HTTP/1.1').length).toBeLessThan(10);
    }
  });

  test('headers that are too long are refused by name', async () => {
    await hears(
      (await server.send(head('GET', `/graphql?query=${'x'.repeat(20_000)}`, null))).listen(),
      /16384 bytes/,
    );
  });
});

describe('shares', () => {
  let server: Awaited<ReturnType<typeof start>>;
  beforeAll(async () => {
    server = await start({ QUEUED_BYTES: 4 * MIB });
  });

  test('a revoked key may announce only a small body', async () => {
    const revoked = await server.admin.register('revoked');
    await server.admin.order('revoke', 'revoked');
    const clients = await many(16, () => server.send(jsonHead('/graphql', revoked.key, 4 * MIB)));
    clients.push(await server.send(jsonHead('/v1/calls', revoked.key) + chunk(' '.repeat(20_000))));
    await server.expectOthersServed();
    for (const client of clients) await hears(client.listen(), / 413 [^]*REVOKED.*limit of 16384 bytes/);
  });

  test("one key's large bodies leave room for a colleague's, and the room comes back", async () => {
    const { agent, admin, send } = server;
    const large = ME.padEnd(400_000);
    const headers = {
      'content-type': 'application/json',
      'content-length': large.length,
      expect: '100-continue',
    };
    const unfinished = await send(head('POST', '/graphql', agent.key, headers));
    await hears(unfinished.listen(), /100 Continue/);
    expect((await agent.post(large)).errors[0].message).toContain(`${4 * MIB} queued bytes`);
    expect((await admin.post(large)).data.me.id).toBe('admin');
    await server.expectOthersServed();
    unfinished.close();
    await eventually(async () => expect((await agent.post(large)).data.me.id).toBe('agent'));
  });

  test('a large chunked body needs a key', async () => {
    const client = await server.send(jsonHead('/graphql', null) + chunk(' '.repeat(20_000)));
    await hears(client.listen(), / 401 /);
  });

  test.each([
    ['unfinished bodies with no key', jsonHead('/graphql', null) + chunk(' '.repeat(15_000))],
    ['connections that say nothing', ''],
  ])('of 150 %s, the oldest are closed', async (_, text) => {
    const clients = await many(150, async () => (await server.send(text)).listen());
    await eventually(() =>
      expect(clients.map(({ heard }) => heard).join()).toMatch(/no key .* queued bytes/),
    );
    await server.expectOthersServed();
    expect((await fetch(`${server.url}/healthz`)).status).toBe(200);
    for (const client of clients) client.close();
  });

  test('a key whose waiting requests fill its share is refused by name, and can still halt', async () => {
    const { admin, agent, send } = server;
    await admin.setPolicy({ tiers: [{ name: 'slow', match: ['tool:slow'], review: 'always' }] });
    const { id } = await agent.propose({ tool: 'slow' });
    const polls = await many(40, async () =>
      (await send(head('GET', `/v1/calls/${id}?waitMs=60000`, admin.key))).listen(),
    );
    await eventually(() =>
      expect(admin.ask('{ me { id } }')).rejects.toMatchObject(refusal('RATE_LIMITED', 'queued')),
    );
    expect(polls.some(({ heard }) => /{"code":"RATE_LIMITED".*queued bytes/.test(heard))).toBe(true);
    expect((await agent.propose({ tool: 'x' })).status).toBe('APPROVED');
    expect((await admin.order('halt')).to).toBe('HALTED');
    for (const poll of polls) poll.close();
    await eventually(() => admin.order('liftHalt'));
  });
});

test('a large body is not read once its key is over its rate, even if none of them was JSON', async () => {
  const { agent, url } = await start({ REQUESTS_PER_SECOND: 5 });
  const broken = `${JSON.stringify({ query: 'x'.repeat(20_000) })}}`;
  const codes = await many(30, async () => (await agent.post(broken)).errors[0].extensions.code);
  expect(new Set(codes)).toEqual(new Set(['BAD_INPUT', 'RATE_LIMITED']));
  expect((await new Api(url, null).post(broken)).status).toBe(401);
});

describe('readers that take nothing', () => {
  let server: Awaited<ReturnType<typeof start>>;
  let page: string;
  const PAGE = '{ proposals(first: 12) { nodes { args } } }';
  beforeAll(async () => {
    server = await start({ STALL_SECONDS: 1, QUEUED_BYTES: 32 * MIB });
    // More than the system's buffers take.
    for (let count = 0; count < 12; count++)
      await server.agent.propose({ tool: 'x', args: { a: 'x'.repeat(MIB) } });
    page = graphqlRequest(server.admin.key, PAGE);
  });

  test.each([
    ['answer', () => page],
    ['download', () => head('GET', '/evidence', server.admin.key)],
  ])(
    'an unread %s is cut off, and the request that waited for its memory is then answered',
    async (_, request) => {
      const stalled = await server.send(request());
      await once(stalled.socket, 'readable');
      const waiting = server.admin.ask(PAGE);
      await server.expectOthersServed();
      expect((await waiting).nodes).toHaveLength(12);
      await once(stalled.listen().socket, 'close');
      expect(stalled.heard.length).toBeLessThan(12 * MIB);
    },
  );

  test('a slow reader of a download that outlasts the deadline gets all of it', async () => {
    const response = await fetch(`${server.url}/evidence`, {
      headers: { authorization: `Bearer ${server.admin.key}` },
    });
    let bytes = 0;
    for await (const part of response.body as any) {
      if ((bytes + part.length) >> 20 > bytes >> 20) await sleep(300);
      bytes += part.length;
    }
    expect(bytes).toBeGreaterThan(12 * MIB);
  });

  test('unread subscriptions to content are cut off, and their places come back', async () => {
    const query = 'subscription { events(after: 0) { content } }';
    const socket = await openSubscriptions(server.url, server.admin.key!, query, 100);
    socket.pause();
    await server.expectOthersServed();
    const pinging = setInterval(() => socket.pong(), 100);
    await once(socket, 'close');
    clearInterval(pinging);
    expect((await server.admin.ask(PAGE)).nodes).toHaveLength(12);
  });
});
