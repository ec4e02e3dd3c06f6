// Streamable HTTP on both sides of the proxy, between the official SDKs' clients and servers.
import { pendingOf, proposalsOf, requireReview, setMode } from '@test/agents';
import { eventually, type Api } from '@test/api';
import { serve } from '@test/server';
import { review } from '@test/tiers';
import { connectHttp, said, serveProxy, startUpstream, toolError, type Connecting } from './mcp-over-http';

const YES = { action: 'accept', content: { confirm: true } };

let server: Api;
beforeAll(async () => ({ admin: server } = await serve('sqlite')));

describe.each([1, 2] as const)('with version %d of the SDK', (major) => {
  let admin: Api, agent: Api, name: string, url: string;
  let upstream: Awaited<ReturnType<typeof startUpstream>>;

  beforeAll(async () => {
    admin = await server.newWorkspace();
    const when = (word: string) => `!has(args.to) || args.to.startsWith("${word}")`;
    await admin.setPolicy({
      tiers: [
        { name: 'reviewed', match: ['tool:pay'], when: when('reviewed'), review: 'always' },
        { name: 'asked', match: ['tool:pay', 'tool:ask'], when: when('asked'), confirm: true },
      ],
    });
    upstream = await startUpstream(major);
    const flags = ['--upstream', upstream.url, '--header-from-env', 'Authorization=TOKEN'];
    ({ url } = await serveProxy(admin, flags, { TOKEN: 'Bearer upstream' }));
  });
  beforeEach(async () => {
    name = `a${crypto.randomUUID()}`;
    agent = await admin.agentWith(name, ['CALL', 'tool:pay'], ['CALL', 'tool:ask']);
    upstream.ran.length = upstream.requests.length = 0;
  });

  async function connect(options?: Connecting) {
    const connected = await connectHttp(major, url, agent, options);
    await connected.tools();
    return connected;
  }
  const endings = async () => (await proposalsOf(agent)).map(({ code, outcome }) => code ?? outcome);

  test("calls are gated in one session under the caller's key, which the server never gets", async () => {
    const { call } = await connect();
    expect(await call('pay', 'Zoë')).toMatchObject(said('Done: Zoë'));
    expect(await call('wipe', 'all')).toMatchObject(toolError('(FORBIDDEN)'));
    expect(upstream.ran).toEqual(['pay Zoë']);
    await eventually(async () => expect(await endings()).toEqual(['SUCCEEDED', 'FORBIDDEN']));
    const [first, second] = await proposalsOf(agent, 'agent session');
    expect([first, second]).toEqual([{ agent: name, session: expect.any(String) }, first]);
    expect([...new Set(upstream.requests.map(({ headers }) => headers.authorization))]).toEqual([
      'Bearer upstream',
    ]);
    expect(JSON.stringify(upstream.requests)).not.toContain(agent.key);
  });

  test('a tool that can never be approved is listed only in shadow mode, and the client hears of a change', async () => {
    const { client, call, tools } = await connect();
    const heard: string[] = [];
    client.fallbackNotificationHandler = async ({ method }: any) => heard.push(method);
    if (major === 2) await client.listen({ toolsListChanged: true });
    expect(await tools()).toEqual(['pay', 'ask']);
    await admin.grant({ to: name, effect: 'DENY', access: ['CALL'], resource: 'tool:PAY' });
    await call('pay', 'ann');
    await eventually(() => expect(heard).toContain('notifications/tools/list_changed'));
    expect(await tools()).toEqual(['ask']);
    await setMode(admin, name, 'SHADOW');
    expect(await tools()).toEqual(['pay', 'wipe', 'ask']);
  });

  test('a resource is refused in a halt, and to a suspended agent', async () => {
    const { client, tools } = await connect();
    const read = () => client.readResource({ uri: 'test://secret' });
    await admin.order('halt');
    try {
      await expect(read()).rejects.toThrow('(HALTED)');
      expect(await tools()).toContain('pay');
    } finally {
      await admin.order('liftHalt');
    }
    await admin.order('suspend', name);
    await expect(read()).rejects.toThrow('(SUSPENDED)');
    expect(JSON.stringify(upstream.requests)).not.toContain('resources/read');
    await admin.order('resume', name);
    expect((await read()).contents).toMatchObject([{ text: 'kept' }]);
  });

  test('a call runs only if the user says yes to its very arguments', async () => {
    const answers = [
      YES,
      { action: 'decline' },
      { ...YES, content: { confirm: false } },
      { action: 'cancel' },
      { action: 'accept', content: { other: true } },
    ];
    const questions: string[] = [];
    const { call } = await connect({ onElicit: ({ message }) => answers[questions.push(message) - 1] });
    expect(await call('pay', 'asked\u202e')).toMatchObject(said('Done: asked\u202e'));
    expect(questions).toEqual([expect.stringMatching(/"pay"[^]*"to": "asked⟨U\+202E⟩"/)]);
    expect(await call('pay', 'asked')).toMatchObject(toolError('(REVIEW)'));
    expect(await call('pay', 'asked')).toMatchObject(toolError('(REVIEW)'));
    expect(await call('pay', 'asked')).toMatchObject(toolError('dismissed the question'));
    expect(await call('pay', 'asked')).toMatchObject(toolError('tell the user'));
    expect(await (await connect()).call('pay', 'asked')).toMatchObject(toolError('cannot ask'));
    expect(upstream.ran).toHaveLength(1);
    expect(await endings()).toEqual(['SUCCEEDED', 'REVIEW', 'REVIEW', 'WITHDRAWN', 'WITHDRAWN', 'WITHDRAWN']);
    expect(upstream.requests.filter(({ body }) => /confirm|docket-/.test(body))).toEqual([]);
  });

  test("a server's own question goes to the user and back, and confirms nothing", async () => {
    const isDockets = ({ message }: any) => message.includes('"ask"');
    const { call } = await connect({
      onElicit: (params) => (isDockets(params) ? YES : { action: 'decline' }),
    });
    expect(await call('ask')).toMatchObject(said('decline'));

    let sayNo: (() => void) | undefined;
    const other = await connect({
      onElicit: ({ message }) =>
        message.includes('"pay"') ? new Promise((say) => (sayNo = () => say({ action: 'decline' }))) : YES,
    });
    const paying = other.call('pay', 'asked');
    await eventually(() => expect(sayNo).toBeDefined());
    expect(await other.call('ask')).toMatchObject(said('accept'));
    await pendingOf(agent);
    sayNo!();
    expect([await paying, upstream.ran]).toMatchObject([toolError('(REVIEW)'), []]);
  });

  /** Gives the call once it has been told that it waits. */
  async function startWaiting(call: any, to: string) {
    const controller = new AbortController();
    const progress: any[] = [];
    const result = call('pay', to, {
      signal: controller.signal,
      onprogress: (each: any) => progress.push(each),
    });
    await eventually(() => expect(progress.at(-1).message).toContain('waits for a person'));
    const timeOut = async () => {
      controller.abort('Request timed out');
      await result.catch(() => undefined);
    };
    return { result, timeOut };
  }

  test('a retry joins the call that waits for review, which runs once', async () => {
    const { call } = await connect();
    await (await startWaiting(call, 'reviewed')).timeOut();
    const [second, third] = [await startWaiting(call, 'reviewed'), await startWaiting(call, 'reviewed')];
    const different = await startWaiting(call, 'reviewed too');
    const [first, other] = await proposalsOf(agent, 'id');
    await review(admin, first.id);
    expect(await third.result).toMatchObject(said('Done: reviewed'));
    expect((await second.result).content).toMatchObject([
      { text: 'Done: reviewed' },
      { text: expect.stringContaining('It ran once') },
    ]);
    await review(admin, other.id, false);
    expect([await different.result, upstream.ran]).toMatchObject([toolError('(REVIEW)'), ['pay reviewed']]);
    expect(await endings()).toEqual(['SUCCEEDED', 'REVIEW']);
  });

  test('a call that is approved while its client is away is claimed only by the retry', async () => {
    const { client, call } = await connect();
    await (await startWaiting(call, 'reviewed')).timeOut();
    // Two round trips to Docket, by when the proxy has long heard of the timeout.
    await client.listTools();
    await call('pay', 'ann');
    await review(admin, await pendingOf(agent));
    await call('pay', 'bob');
    expect((await proposalsOf(agent))[0]).toMatchObject({ status: 'APPROVED', claimed: false });
    expect(await call('pay', 'reviewed')).toMatchObject(said('Done: reviewed'));
    expect([upstream.ran, await endings()]).toMatchObject([
      ['pay ann', 'pay bob', 'pay reviewed'],
      { length: 3 },
    ]);
  });

  test('clients that choose the same ids each get their own answers', async () => {
    const other = await admin.agentWith(`${name}-other`, ['CALL', 'tool:pay']);
    const clients = [await connect(), await connect(), await connectHttp(major, url, other)];
    await clients[2]!.tools();
    const waiting = await startWaiting(clients[0]!.call, 'reviewed');
    const answers = await Promise.all(clients.map(({ call }, index) => call('pay', `n${index}`)));
    expect(answers).toMatchObject(['n0', 'n1', 'n2'].map((to) => said(`Done: ${to}`)));
    await review(admin, await pendingOf(agent));
    expect(await waiting.result).toMatchObject(said('Done: reviewed'));
    expect(await proposalsOf(other, 'args')).toEqual([{ args: { to: 'n2' } }]);
  });

  test('a caller can name its session, and a client of the other version works too', async () => {
    const options = { headers: { 'docket-session': 'chat-7' } };
    const { call } = await connectHttp(major === 1 ? 2 : 1, url, agent, options, 'auto');
    expect(await call('pay', 'ann')).toMatchObject(said('Done: ann'));
    expect(await proposalsOf(agent, 'session')).toEqual([{ session: 'chat-7' }]);
  });
});

test('the tree tools are served too, and a patch is put to the user', async () => {
  const admin = await server.newWorkspace();
  await admin.createTree('books', {});
  const agent = await admin.agentWith('coder', ['READ ADD', 'tree:books']);
  await admin.setPolicy({ tiers: [{ name: 'asked', match: ['tree:books'], confirm: true }] });
  const { url } = await serveProxy(admin, []);
  const onElicit = ({ message }: any) => (message.includes('/yes') ? YES : { action: 'decline' });
  for (const major of [1, 2] as const) {
    const { client } = await connectHttp(major, url, agent, { onElicit });
    for (const path of [`/yes${major}`, `/no${major}`])
      await client.callTool({
        name: 'patch_tree',
        arguments: { tree: 'books', patch: [{ op: 'add', path, value: 1 }] },
      });
  }
  expect(await admin.treeValue('books')).toEqual({ yes1: 1, yes2: 1 });
});

test.each([1, 2] as const)('a patch is withdrawn when a client on version %d times out', async (major) => {
  const admin = await server.newWorkspace();
  await admin.createTree('books', {});
  const agent = await admin.agentWith('coder', ['READ ADD', 'tree:books']);
  await requireReview(admin, 'tree:books');
  const { client } = await connectHttp(major, (await serveProxy(admin, [])).url, agent);
  const patch = [{ op: 'add', path: '/late', value: 1 }];
  const giveUp = new AbortController();
  // Progress that names the proposal shows that the proxy knows it to be waiting.
  const onprogress = ({ message }: any) => message.includes('proposal') && giveUp.abort('Request timed out');
  const options = { signal: giveUp.signal, onprogress };
  const params = { name: 'patch_tree', arguments: { tree: 'books', patch } };
  await expect(
    client.callTool(params, ...(major === 1 ? [undefined, options] : [options])),
  ).rejects.toThrow();
  await eventually(async () => expect(await proposalsOf(agent, 'code')).toEqual([{ code: 'WITHDRAWN' }]));
  expect(await admin.treeValue('books')).toEqual({});
});
