import { Api, eventually, refusal } from '@test/api';
import { DatabaseAddress } from '@test/database-address';
import { serve, type TestServer } from '@test/server';
import { describeWithPostgres, scratchFolder, Storage } from '@test/stores';
import { subscribe } from '@test/subscribe';
import { proposal, tieredWorkspace } from '@test/tiers';

describeWithPostgres('two servers on one PostgreSQL', () => {
  let servers: TestServer[];
  let admin: Api;
  let agent: Api;
  const other = (api: Api) => api.at(servers[1]!.url);
  const either = (api: Api, n: number) => api.at(servers[n % 2]!.url);

  beforeAll(async () => {
    const storage = await Storage.create('postgres');
    servers = await Promise.all([serve(storage), serve(storage, {}, { data: scratchFolder() })]);
  });
  beforeEach(async () => {
    admin = await servers[0]!.admin.newWorkspace();
    await admin.createTree('t', []);
    agent = await admin.agentWith('agent', ['ADD', 'tree:t'], ['CALL', 'tool:ok']);
  });

  test('make one ledger, with one set of views and a feed without gaps', async () => {
    const feed = subscribe(other(admin), 'subscription { events(after: 0) { position } }');
    const decisions = await Promise.all(
      Array.from({ length: 200 }, (_, n) =>
        either(agent, n).propose({
          requestId: `r${n >> 1}`,
          tree: 't',
          patch: [{ op: 'add', path: '/-', value: n >> 1 }],
        }),
      ),
    );
    expect(new Set(decisions.map(({ id }) => id)).size).toBe(100);
    const [first, second] = await Promise.all(
      [0, 1].map((n) =>
        either(admin, n).send(
          '{ checkpoint { note } tree(name: "t") { value } replay { matched } proposals(first: 500) { nodes { id } } }',
        ),
      ),
    );
    expect(second).toEqual(first);
    expect(first.data).toMatchObject({
      tree: { value: { length: 100 } },
      replay: { matched: 100 },
      proposals: { nodes: { length: 100 } },
    });
    await eventually(() =>
      expect(feed.received.map(({ position }) => position)).toEqual(
        Array.from({ length: 206 }, (_, n) => n + 1),
      ),
    );
    await feed.close();
  });

  test.each([
    ['suspend', 'agent', 'SUSPENDED'],
    ['revoke', 'agent', 'REVOKED'],
    ['halt', undefined, 'HALTED'],
  ])('a %s on one binds the next proposal and claim on the other', async (order, subject, code) => {
    const { id } = await other(agent).propose({ tool: 'ok' });
    await admin.order(order, subject);
    await expect(other(agent).claim(id)).rejects.toMatchObject(refusal('FORBIDDEN', code));
    expect((await other(agent).propose({ tool: 'ok' })).code).toBe(code);
  });

  test('a key rotated on one is refused on the other', async () => {
    await other(agent).propose({ tool: 'ok' });
    await admin.ask('mutation { rotateKey(principal: "agent") { key } }');
    await expect(other(agent).propose({ tool: 'ok' })).rejects.toMatchObject(refusal('UNAUTHENTICATED'));
  });

  test('of claims that race across them, exactly one succeeds', async () => {
    const { id } = await agent.propose({ tool: 'ok' });
    const claims = await Promise.allSettled(Array.from({ length: 20 }, (_, n) => either(agent, n).claim(id)));
    expect(claims.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
  });

  test('one claimId wins across them, and its retry on the other is checked against a stop', async () => {
    const send = async (n: number, claimId: string) =>
      (await either(agent, n).v1('POST', '/calls', { tool: 'ok', requestId: 'r', claimId })).body.claimed;
    const claimed = await Promise.all([0, 1, 2, 3].map((n) => send(n, `c${n}`)));
    expect(claimed.toSorted()).toEqual([false, false, false, true]);
    const winner = claimed.indexOf(true);
    expect(await send(winner + 1, `c${winner}`)).toBe(true);
    await either(admin, winner).order('halt');
    expect(await send(winner + 1, `c${winner}`)).toBe(false);
  });

  test('a deadline that both see fires once, and ends a wait on either', async () => {
    const { admin, payer } = await tieredWorkspace(servers[0]!.admin, {
      monitors: ['a'],
      deadlineSeconds: 600,
    });
    const ids = [(await payer.propose({ tool: 'pay' })).id, (await other(payer).propose({ tool: 'pay' })).id];
    const waits = ids.map((id, n) => proposal(either(payer, n + 1), id, 'code', 60_000));
    for (const { clock } of servers) clock.offsetMs += 601_000;
    expect(await Promise.all(waits)).toEqual([{ code: 'DEADLINE' }, { code: 'DEADLINE' }]);
    await Promise.all([payer, other(payer)].map((api) => api.propose({ tool: 'other' })));
    expect(await admin.all('events(where: { types: ["DeadlinePassed"] },', 'position')).toHaveLength(2);
  });
});

describeWithPostgres('several servers', () => {
  const start = (storage: Storage, variables = {}) => serve(storage, variables, { data: scratchFolder() });
  const count = async (storage: Storage, type: string) =>
    (await storage.sql(`SELECT FROM ledger_events WHERE leaf LIKE '%"type":"${type}"%'`)).length;

  test('start at the same moment: on an empty database, and with new limits and a view dropped', async () => {
    const storage = await Storage.create('postgres');
    const startAll = (variables = {}) => Promise.all([1, 2, 3].map(() => start(storage, variables)));
    await Promise.all((await startAll()).map((server) => server.stop()));
    await storage.sql('DROP TABLE view_cursors');

    const servers = await startAll({ DOCKET_LIMIT_TREE_BYTES: '1000' });
    for (const { admin } of servers) {
      expect((await admin.all('events(', 'type')).map(({ type }) => type)).toEqual([
        'WorkspaceCreated',
        'PrincipalRegistered',
        'RulesAdopted',
        'LimitsChanged',
      ]);
    }
    await Promise.all(servers.map((server) => server.stop()));
  });

  test('fire the deadlines of a workspace whose own server is gone, though nobody asks about it', async () => {
    const storage = await Storage.create('postgres');
    const [creator, survivor] = await Promise.all([start(storage), start(storage)]);
    const { payer } = await tieredWorkspace(creator.admin, { monitors: ['a'], deadlineSeconds: 600 });
    await payer.propose({ tool: 'pay' });
    await creator.stop();
    survivor.clock.offsetMs = 601_000;
    await eventually(async () => expect(await count(storage, 'DeadlinePassed')).toBe(1));
    await survivor.stop();
  });

  test("a workspace's stuck reads hold up neither another workspace nor its own halt", async () => {
    const storage = await Storage.create('postgres');
    const address = await DatabaseAddress.open(storage.url!);
    const server = await start(storage, { DOCKET_DATABASE_URL: address.url });
    const [busy, quiet] = [await server.admin.newWorkspace('busy'), await server.admin.newWorkspace('quiet')];
    const [mine, theirs] = [await busy.propose({ tool: 'x' }), await quiet.propose({ tool: 'x' })];

    const stuck = address.hold((message) => message.includes('busy') && message.includes('story:'));
    const reads = Promise.all(Array.from({ length: 40 }, () => proposal(busy, mine.id)));
    await eventually(() => expect(stuck.count()).toBeGreaterThan(3));
    await busy.ask('{ me { id } }');
    expect(await proposal(quiet, theirs.id)).toMatchObject({ code: 'FORBIDDEN' });
    expect((await busy.order('halt')).to).toBe('HALTED');
    stuck.release();
    expect(await reads).toHaveLength(40);
    await server.stop();
  });
});
