import { Api, eventually, refusal } from '@test/api';
import { built } from '@test/built';
import { serve, type TestServer } from '@test/server';
import { describeWithPostgres, scratchFolder, Storage } from '@test/stores';
import { firstFromSubscription, subscribe } from '@test/subscribe';

const [HOUR, DAY] = [3_600_000, 86_400_000];
const USE = 'use { lastAt keyLastAt previousKeyLastAt knownSince }';
const FIELDS = `owner ownerStanding keyStatus keyIssuedAt keyExpiresAt previousKeyWorksUntil ${USE}`;

let server: TestServer;
let admin: Api;

beforeAll(async () => void (server = await serve('sqlite')));
beforeEach(async () => void (admin = await server.admin.newWorkspace()));
afterEach(() => void jest.restoreAllMocks());

const pass = (ms: number) => void (server.clock.offsetMs += ms);
const inFuture = (ms: number) => new Date(Date.now() + server.clock.offsetMs + ms).toISOString();
const view = (id: string, reader = admin) => reader.ask(`{ principal(id: "${id}") { ${FIELDS} } }`);
const me = (api: Api) => api.ask('{ me { id } }');
const expired = refusal('UNAUTHENTICATED', /^That key expired at 20/);

async function register(id: string, input: object = {}, by = admin) {
  const query = 'mutation ($input: RegisterInput!) { register(input: $input) { key } }';
  return by.withKey((await by.ask(query, { input: { id, roles: ['AGENT'], ...input } })).key);
}

async function rotate(id: string, terms = '', by = admin) {
  return by.withKey((await by.ask(`mutation { rotateKey(principal: "${id}", ${terms}) { key } }`)).key);
}

describe('a key that expires', () => {
  test('is then no longer listed among those who can approve a change', async () => {
    await register('olga', { roles: ['OPERATOR'], keyExpiresAt: inFuture(HOUR) });
    const approvers = async () => (await admin.ask('{ changeControl { approvers } }')).approvers;
    expect(await approvers()).toEqual(['admin', 'olga']);
    pass(HOUR);
    expect(await approvers()).toEqual(['admin']);
  });

  test('warns ahead, and is then refused on every path with the cause', async () => {
    const keyExpiresAt = inFuture(90 * DAY);
    const agent = await register('agent', { keyExpiresAt });
    const auditor = await register('auditor', { roles: ['AUDITOR'], keyExpiresAt });
    const name = (await admin.ask('{ workspace { name } }')).name;
    const gauge = async (kind: string) =>
      new RegExp(`docket_keys_${kind}{workspace="${name}"} (\\d+)`).exec(
        (await server.admin.get('/metrics')).text,
      )![1];
    expect((await view('agent')).keyStatus).toBe('WORKING');

    pass(77 * DAY);
    expect((await agent.ask('{ workspace { expiringKeys } }')).expiringKeys).toEqual(['agent']);
    expect((await admin.ask('{ workspace { expiringKeys } }')).expiringKeys).toEqual(['agent', 'auditor']);
    expect([await gauge('expiring'), await gauge('expired')]).toEqual(['2', '0']);
    expect(JSON.parse((await server.admin.get('/healthz')).text)).toMatchObject({
      status: 'ok',
      warnings: [{ workspace: name, kind: 'keys', warning: expect.stringContaining(keyExpiresAt) }],
    });
    expect(JSON.parse((await agent.get('/healthz')).text)).toEqual({ status: 'ok', problems: [] });

    const last = (await admin.size()) - 1;
    const quiet = subscribe(auditor, `subscription { events(after: ${last - 1}) { position } }`);
    const changes = subscribe(agent, 'subscription { changes { changed } }');
    await eventually(() => expect([quiet.received.length, changes.received.length]).toEqual([1, 1]));
    pass(13 * DAY);
    await eventually(() => expect([quiet.end, changes.end]).toEqual([expired, expired]));

    for (const asked of [me(agent), agent.propose({ tool: 'x' }), agent.ask('mutation { noop }')])
      await expect(asked).rejects.toMatchObject(expired);
    const call = await agent.v1('POST', '/calls', { tool: 'x' });
    expect([call.status, JSON.stringify(call.body)]).toEqual([
      401,
      expect.stringContaining('That key expired'),
    ]);
    expect(await auditor.get('/evidence')).toMatchObject({
      status: 401,
      text: expect.stringContaining('expired'),
    });
    expect(await firstFromSubscription(auditor, 'subscription { events { position } }')).toEqual(expired);
    expect(await admin.size()).toBe(last + 1);
    expect([await gauge('expiring'), await gauge('expired')]).toEqual(['0', '2']);

    await expect(rotate('agent')).rejects.toMatchObject(refusal('BAD_INPUT', 'say when the new one expires'));
    const renewed = await rotate('agent', 'keyExpiresAt: null, overlapSeconds: 600');
    expect(await me(renewed)).toEqual({ id: 'agent' });
    await expect(me(agent)).rejects.toMatchObject(refusal('UNAUTHENTICATED'));
    await Promise.all([quiet.close(), changes.close()]);
  });

  test('records nothing if it expires while its write waits', async () => {
    const agent = await register('agent', { keyExpiresAt: inFuture(HOUR) });
    const size = await admin.size();
    const { prototype } = built('libs/ledger/src').WorkspaceLedger;
    const { submit } = prototype;
    jest.spyOn(prototype, 'submit').mockImplementation(function (this: unknown, write: any) {
      if (write.sender === 'agent') pass(HOUR);
      return submit.call(this, write);
    });
    await expect(agent.propose({ tool: 'x' })).rejects.toMatchObject(expired);
    expect(await admin.size()).toBe(size);
  });
});

describe('an overlap', () => {
  test('lets both keys work until it ends, and shows whether the old one is still used', async () => {
    const old = await register('auditor', { roles: ['AUDITOR'] });
    const feed = subscribe(old, 'subscription { events(where: { types: ["KeyRotated"] }) { sentence } }');
    await eventually(async () => expect((await view('auditor')).use.keyLastAt).not.toBeNull());
    const fresh = await rotate('auditor', 'overlapSeconds: 3600');
    await eventually(() =>
      expect(feed.received).toEqual([
        { sentence: 'admin replaced the key of auditor, leaving the old one up to 1 hour.' },
      ]),
    );
    pass(HOUR / 2);
    const during = await view('auditor');
    expect(Date.parse(during.previousKeyWorksUntil) - Date.parse(during.keyIssuedAt)).toBe(HOUR);
    // The open subscription is the only use of it.
    expect(Date.parse(during.use.previousKeyLastAt) - Date.parse(during.keyIssuedAt)).toBeGreaterThanOrEqual(
      HOUR / 2,
    );
    expect(during.use.keyLastAt).toBeNull();
    expect([await me(old), await me(fresh)]).toEqual([{ id: 'auditor' }, { id: 'auditor' }]);

    pass(HOUR / 2);
    const replaced = refusal(
      'UNAUTHENTICATED',
      `has been replaced, and stopped working at ${during.previousKeyWorksUntil}`,
    );
    await expect(me(old)).rejects.toMatchObject(replaced);
    await eventually(() => expect(feed.end).toEqual(replaced));
    expect(await view('auditor', fresh)).toMatchObject({ previousKeyWorksUntil: null, keyStatus: 'WORKING' });
    await feed.close();
  });

  test.each<[string, (old: Api, fresh: Api) => Promise<unknown>]>([
    ['disableKey', () => admin.ask('mutation { disableKey(principal: "agent", reason: "test") { id } }')],
    ['a revocation', () => admin.order('revoke', 'agent')],
    ['a second rotation', () => rotate('agent', 'overlapSeconds: 600')],
    ['an exposure of the old key', (old, fresh) => fresh.propose({ tool: 'x', args: { note: old.key } })],
  ])('ends with %s', async (_, end) => {
    const old = await register('agent');
    const fresh = await rotate('agent', 'overlapSeconds: 600');
    expect((await old.propose({ tool: 'x' })).code).toBe('FORBIDDEN');
    await end(old, fresh);
    await expect(old.propose({ tool: 'x' })).rejects.toMatchObject(refusal('UNAUTHENTICATED'));
    expect((await admin.ask('{ workspace { exposedKeys } }')).exposedKeys).toEqual([]);
    expect(await admin.ask('{ replay { differences { nodes { __typename } } } }')).toEqual({
      differences: { nodes: [] },
    });
  });

  test('is not given to an exposed key, and the ledger says so', async () => {
    const old = await register('agent');
    await old.propose({ tool: 'x', args: { note: old.key } });
    await rotate('agent', 'overlapSeconds: 600');
    await expect(me(old)).rejects.toMatchObject(refusal('UNAUTHENTICATED'));
    expect((await view('agent')).previousKeyWorksUntil).toBeNull();
    expect((await admin.all('events(', 'sentence')).at(-1).sentence).toBe(
      'Docket stopped the old key of agent at once, since it had been exposed.',
    );
  });

  test('lets an admin retry the replacement of their own key, and get the same one', async () => {
    const query = 'mutation { rotateKey(principal: "admin", overlapSeconds: 60) { key } }';
    expect(await admin.ask(query, {}, 'once')).toEqual(await admin.ask(query, {}, 'once'));
    await expect(rotate('admin', 'overlapSeconds: 86401')).rejects.toMatchObject(
      refusal('BAD_INPUT', 'a day'),
    );
  });
});

test('an owner is set, shown once revoked, and cleared', async () => {
  await register('ann', { roles: ['OPERATOR'] });
  await register('agent', { owner: 'ann' });
  const update = (terms: string) =>
    admin.ask(
      `mutation { updatePrincipal(principal: "agent", reason: "test", ${terms}) { owner ownerStanding } }`,
    );
  await admin.order('revoke', 'ann');
  expect(await update('groups: ["team"]')).toEqual({ owner: 'ann', ownerStanding: 'REVOKED' });
  expect(await update('owner: null')).toEqual({ owner: null, ownerStanding: null });
  const { nodes } = await admin.ask(
    '{ activity(first: 1) { nodes { sentence changes { what before after } } } }',
  );
  expect(nodes).toEqual([
    {
      sentence: "admin set agent's owner to nobody.",
      changes: [{ what: 'Owner', before: 'ann', after: null }],
    },
  ]);
});

test('a last use counts reads, adds no event, and outlasts a restart and a rebuild of the views', async () => {
  const first = await serve('sqlite');
  const agent = await register('agent', {}, first.admin);
  const size = await first.admin.size();
  expect((await view('agent', first.admin)).use).toMatchObject({ lastAt: null, keyLastAt: null });
  // It would tell a monitor which proposals are drills.
  expect((await agent.send(`{ me { ${USE} } }`)).data?.me.use ?? null).toBeNull();
  const { use } = await view('agent', first.admin);
  expect(use).toMatchObject({ lastAt: expect.any(String), keyLastAt: use.lastAt });
  await first.stop();

  const second = await serve(first.storage);
  // The admin's reads, and none of the agent's.
  expect(await second.admin.size()).toBe(size + 1);
  await second.admin.ask('mutation { rebuildViews { __typename } }');
  expect((await view('agent', second.admin)).use).toEqual(use);
  await second.stop();
});

describeWithPostgres('two servers', () => {
  test('keep the later use, whichever saves last', async () => {
    const storage = await Storage.create('postgres');
    const [early, late] = [await serve(storage), await serve(storage, {}, { data: scratchFolder() })];
    const agent = await register('agent', {}, early.admin);
    await me(agent);
    await me(agent.at(late.url));
    const { lastAt } = (await view('agent', late.admin)).use;
    await late.stop();
    expect((await view('agent', early.admin)).use.lastAt).toBe(lastAt);
    await early.stop();
    expect((await view('agent', (await serve(storage)).admin)).use.lastAt).toBe(lastAt);
  });
});
