import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Api, eventually, refusal } from '@test/api';
import { noise, showKinds } from '@test/fake-secrets';
import { spawnServer } from '@test/process';
import { answerWith, hang, startReceiver, type Receiver } from '@test/receiver';
import { serve } from '@test/server';
import { atEnd, describeAnyStore, describeWithPostgres, scratchFolder, Storage } from '@test/stores';
import { Webhook } from 'standardwebhooks';

const LOOPBACK = { DOCKET_WEBHOOK_NETWORKS: '127.0.0.1' };
const FIELDS =
  'name url types nextPosition lagEvents delivered consecutiveFailures retryAt lastFailure { position message }';

const register = (admin: Api, url: string, more: object = {}, idempotencyKey?: string) =>
  admin.ask(
    'mutation ($input: WebhookInput!) { registerWebhook(input: $input) { secret position } }',
    { input: { name: 'pager', url, reason: 'test', ...more } },
    idempotencyKey,
  );
const remove = (admin: Api, name = 'pager') =>
  admin.ask(`mutation { removeWebhook(name: "${name}", reason: "test") { position } }`);
const reaches = (admin: Api, progress: object) =>
  eventually(async () => expect((await admin.ask(`{ webhooks { ${FIELDS} } }`))[0]).toMatchObject(progress));
const receives = (receiver: Receiver, positions: number[]) =>
  eventually(() => expect(receiver.positions()).toEqual(positions));
const transition = async (admin: Api, order: string): Promise<number> => (await admin.order(order)).position;

describeAnyStore('webhooks', (kind) => {
  test('send later transitions in order, signed, and without content', async () => {
    const [{ admin }, receiver] = [await serve(kind, LOOPBACK), await startReceiver()];
    await admin.order('halt');
    const { secret } = await register(admin, `${receiver.url}/in?token=t0ken`);
    await admin.createTree('ObserverTransitioned', 1);
    const positions = [await transition(admin, 'liftHalt'), await transition(admin, 'halt')];
    await reaches(admin, {
      url: `${receiver.url}/in?token=t0ken`,
      delivered: 2,
      lagEvents: 0,
      lastFailure: null,
    });
    expect(receiver.positions()).toEqual(positions);

    const { path, body, headers } = receiver.requests[1]!;
    expect([path, new Webhook(secret).verify(body, headers)]).toEqual([
      '/in?token=t0ken',
      {
        type: 'ObserverTransitioned',
        timestamp: expect.stringMatching(/Z$/),
        workspace: 'default',
        position: positions[1],
        data: {
          subject: '$workspace',
          from: 'ACTIVE',
          to: 'HALTED',
          trigger: 'operator',
          evidence: [positions[1]! - 1],
        },
      },
    ]);
    const other = await register(admin, receiver.url, { name: 'other' });
    expect(() => new Webhook(other.secret).verify(body, headers)).toThrow('No matching signature');
    expect((await admin.get('/evidence')).text).not.toContain(secret.slice('whsec_'.length));
    expect(JSON.stringify(await admin.all('events(', 'data'))).not.toContain('t0ken');
    expect(await admin.ask('{ replay { divergedInputs } }')).toEqual({ divergedInputs: 0 });
  });

  test('show a failure, keep their place and their wait over a restart, and then catch up', async () => {
    const receiver = await startReceiver();
    const first = await serve(kind, LOOPBACK);
    const { secret } = await register(first.admin, receiver.url);
    const delivered = await transition(first.admin, 'halt');
    await reaches(first.admin, { delivered: 1 });
    receiver.answer = answerWith(503, { 'retry-after': '120' });
    const [stuck, behind] = [
      await transition(first.admin, 'liftHalt'),
      await transition(first.admin, 'halt'),
    ];
    const lastFailure = { position: stuck, message: 'The receiver answered 503.' };
    await reaches(first.admin, {
      nextPosition: stuck,
      lagEvents: 3,
      consecutiveFailures: 1,
      lastFailure,
      retryAt: expect.any(String),
    });
    await first.admin.ask('mutation { rebuildViews { events } }');
    await first.stop();

    receiver.answer = answerWith(204);
    const { admin, clock } = await serve(first.storage, LOOPBACK);
    const metrics = async () => (await admin.get('/metrics')).text;
    await eventually(async () =>
      expect(await metrics()).toContain(
        'docket_webhook_consecutive_failures{workspace="default",webhook="pager"} 1',
      ),
    );
    expect(receiver.positions()).toEqual([delivered, stuck]);
    clock.offsetMs = 120_000;
    await reaches(admin, { delivered: 3, lagEvents: 0, consecutiveFailures: 0, lastFailure, retryAt: null });
    expect(receiver.positions()).toEqual([delivered, stuck, stuck, behind]);
    expect(new Set(receiver.requests.map(({ headers }) => headers['webhook-id'])).size).toBe(3);
    for (const { body, headers } of receiver.requests) new Webhook(secret).verify(body, headers);
    expect(await metrics()).toContain(
      'docket_webhook_attempts_total{workspace="default",webhook="pager",result="delivered"} 2',
    );
    await remove(admin);
    await eventually(async () => expect(await metrics()).not.toContain('docket_webhook_lag_events{'));
  });

  test('that hang hold up no halt, no other webhook and no shutdown', async () => {
    const [stuck, healthy] = [await startReceiver(hang), await startReceiver()];
    const first = await serve(kind, LOOPBACK);
    await register(first.admin, stuck.url);
    await register(first.admin, healthy.url, { name: 'healthy' });
    const positions = [await transition(first.admin, 'halt')];
    await receives(stuck, positions);
    positions.push(await transition(first.admin, 'liftHalt'), await transition(first.admin, 'halt'));
    await receives(healthy, positions);
    expect(await stuck.connections()).toBe(1);
    await first.stop();

    // Had anything waited for the attempt to time out, a failure would be on record.
    stuck.answer = answerWith(200);
    await reaches((await serve(first.storage, LOOPBACK)).admin, { delivered: 3, lastFailure: null });
    expect(stuck.positions()).toEqual([positions[0], ...positions]);
  });

  test('tell of the halt after a restore from backup, whose position they had already passed', async () => {
    const receiver = await startReceiver();
    const first = await serve(kind, LOOPBACK);
    const { secret } = await register(first.admin, receiver.url);
    await transition(first.admin, 'halt');
    await transition(first.admin, 'liftHalt');
    await reaches(first.admin, { delivered: 2 });
    await first.stop();
    const restore = await first.storage.backUp();
    const second = await serve(first.storage, LOOPBACK);
    await transition(second.admin, 'halt');
    await transition(second.admin, 'liftHalt');
    await reaches(second.admin, { delivered: 4 });
    await second.stop();
    restore();

    const { admin } = await serve(first.storage, LOOPBACK);
    await admin.ask('mutation { acceptRestore(reason: "test") { size } }');
    await eventually(() => expect(receiver.requests).toHaveLength(5));
    const { body, headers } = receiver.requests[4]!;
    expect(new Webhook(secret).verify(body, headers)).toMatchObject({ data: { trigger: 'restore' } });
    expect(new Set(receiver.requests.map((request) => request.headers['webhook-id'])).size).toBe(5);
  });
});

describe('a webhook', () => {
  let root: Api;
  let admin: Api;
  let receiver: Receiver;
  beforeAll(async () => ({ admin: root } = await serve('sqlite', LOOPBACK)));
  beforeEach(async () => ([admin, receiver] = [await root.newWorkspace(), await startReceiver()]));

  test('takes the types that it asked for, from its own workspace', async () => {
    await register(admin, receiver.url, { types: ['ReviewRequested', 'MaturityChanged'] });
    const agent = await admin.agentWith('agent', ['CALL', 'tool:pay']);
    await admin.setPolicy({ tiers: [{ name: 'pay', match: ['tool:pay'], review: 'untilMature' }] });
    const { id } = await agent.propose({ tool: 'pay', args: { to: 'a private name' } });
    await admin.ask('mutation { demote(agent: "agent", tier: "pay", reason: "a private name") { status } }');
    await admin.order('halt');
    await reaches(admin, { lagEvents: 0 });
    expect(receiver.requests.map(({ body }) => JSON.parse(body))).toMatchObject([
      { type: 'ReviewRequested', data: { proposal: Number(id), agent: 'agent', tiers: ['pay'] } },
      { type: 'MaturityChanged', data: { agent: 'agent', tier: 'pay', trigger: 'operator' } },
    ]);
    expect(JSON.stringify(receiver.requests)).not.toContain('private');
    expect(await root.ask('{ webhooks { name } }')).toEqual([]);
  });

  test('sends nothing once removed, and its name gets a new secret', async () => {
    const { secret } = await register(admin, `${receiver.url}/old`, {}, 'once');
    expect(await register(admin, `${receiver.url}/old`, {}, 'once')).toMatchObject({ secret });
    await transition(admin, 'halt');
    await reaches(admin, { delivered: 1 });
    await remove(admin);
    await transition(admin, 'liftHalt');
    expect((await register(admin, `${receiver.url}/new`)).secret).not.toBe(secret);
    expect(await register(admin, `${receiver.url}/old`, {}, 'once')).toMatchObject({ secret });
    await transition(admin, 'halt');
    await reaches(admin, { delivered: 1 });
    expect(receiver.requests.map(({ path }) => path)).toEqual(['/old', '/new']);
  });

  test('is refused with the cause', async () => {
    await expect(remove(admin)).rejects.toMatchObject(refusal('NOT_FOUND'));
    await expect(register(admin, receiver.url, { types: [] })).rejects.toMatchObject(
      refusal('BAD_INPUT', 'at least one'),
    );
    for (let n = 0; n < 16; n++) await register(admin, receiver.url, { name: `w${n}` });
    await expect(register(admin, receiver.url, { name: 'w0' })).rejects.toMatchObject(refusal('CONFLICT'));
    await expect(register(admin, receiver.url)).rejects.toMatchObject(refusal('TOO_LARGE', '16'));
  });
});

test('a private address is refused unless the settings allow it, also for a webhook that they once allowed', async () => {
  const [first, receiver] = [await serve('sqlite', LOOPBACK), await startReceiver()];
  await register(first.admin, receiver.url);
  await first.stop();
  await expect(serve(first.storage, { DOCKET_WEBHOOK_NETWORKS: 'all' })).rejects.toThrow(
    'DOCKET_WEBHOOK_NETWORKS takes',
  );

  const { admin } = await serve(first.storage);
  await expect(register(admin, receiver.url, { name: 'other' })).rejects.toMatchObject(
    refusal('BAD_INPUT', 'DOCKET_WEBHOOK_NETWORKS'),
  );
  await admin.order('halt');
  await reaches(admin, { lastFailure: { message: expect.stringContaining('is private') } });
  expect(receiver.requests).toEqual([]);
});

test('retention keeps the path of a webhook, and an erasure in it takes effect at once', async () => {
  const [{ admin, clock }, receiver] = [await serve('sqlite', LOOPBACK), await startReceiver()];
  await register(admin, `${receiver.url}/in/someone`);
  await admin.ask('mutation { setRetention(days: 200, reason: "test") { days } }');
  clock.offsetMs = 300 * 86_400_000;
  await admin.ask('mutation { applyRetention { __typename } }');
  await transition(admin, 'halt');
  await reaches(admin, { delivered: 1 });
  await admin.ask('mutation { erase(texts: ["someone"], reason: "test") { events } }');
  await transition(admin, 'liftHalt');
  await reaches(admin, { delivered: 2, url: expect.not.stringContaining('someone') });
  expect(receiver.requests.map(({ path }) => path)).toEqual([
    '/in/someone',
    expect.stringMatching(/^\/in\/(?!someone)./),
  ]);
});

const hasOpenssl = spawnSync('openssl', ['version']).status === 0;
(hasOpenssl ? test : test.skip)(
  'over TLS, nothing goes to an untrusted certificate, and a crash loses nothing',
  async () => {
    const folder = scratchFolder();
    const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
    const request = 'req -x509 -newkey ed25519 -nodes -subj /CN=receiver -addext subjectAltName=IP:127.0.0.1';
    spawnSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert]);
    const receiver = await startReceiver(hang, { key: readFileSync(key), cert: readFileSync(cert) });
    const start = async (variables: object) => {
      const server = await spawnServer(join(folder, 'data'), { ...LOOPBACK, ...variables });
      atEnd(() => server.stop());
      return { ...server, admin: new Api(server.url) };
    };
    const wary = await start({});
    await register(wary.admin, receiver.url);
    const position = await transition(wary.admin, 'halt');
    await reaches(wary.admin, { lastFailure: { message: expect.stringContaining('SELF_SIGNED_CERT') } });
    await wary.stop('SIGKILL');
    expect(receiver.requests).toEqual([]);

    const trusting = await start({ NODE_EXTRA_CA_CERTS: cert });
    await receives(receiver, [position]);
    expect(await trusting.stop()).toBe(0);
  },
);

describeWithPostgres('webhooks with two servers', () => {
  async function startBoth(receiver: Receiver) {
    const storage = await Storage.create('postgres');
    const servers = [
      await serve(storage, LOOPBACK),
      await serve(storage, LOOPBACK, { data: scratchFolder() }),
    ] as const;
    const admin = await servers[0].admin.newWorkspace();
    await register(admin, receiver.url);
    return { servers, admin };
  }

  test('send each event once and in order, while nothing fails', async () => {
    const receiver = await startReceiver();
    const { servers, admin } = await startBoth(receiver);
    const positions = [];
    for (let n = 0; n < 60; n++)
      positions.push(await transition(admin.at(servers[n % 2]!.url), n % 2 ? 'liftHalt' : 'halt'));
    await reaches(admin, { delivered: 60 });
    expect(receiver.positions()).toEqual(positions);
  });

  test('one takes over from another that is stuck, in a workspace that it was never asked about', async () => {
    const receiver = await startReceiver(hang);
    const { servers, admin } = await startBoth(receiver);
    const positions = [await transition(admin, 'halt'), await transition(admin, 'liftHalt')];
    await receives(receiver, [positions[0]!]);
    receiver.answer = answerWith(200);
    // The lease runs out for both, and only the one that is not stuck can act on that.
    for (const { clock } of servers) clock.offsetMs = 31_000;
    await reaches(admin, { delivered: 2, lastFailure: null });
    expect(await receiver.connections()).toBeGreaterThan(0);
    await Promise.all(servers.map((server) => server.stop()));
    expect(receiver.positions()).toEqual([positions[0], ...positions]);
    const { admin: root } = await serve(servers[0].storage, LOOPBACK);
    await reaches(admin.at(root.url), { delivered: 2, lagEvents: 0 });
  });
});

test("a token in a receiver's path is sent to it, and shown to nobody", async () => {
  const [{ admin }, receiver] = [await serve('sqlite', LOOPBACK), await startReceiver()];
  const token = noise(32);
  const url = `${receiver.url}/hooks/${token}/send?to=ops`;
  expect(await register(admin, url, {}, 'once')).toEqual(await register(admin, url, {}, 'once'));
  await receives(receiver, [await transition(admin, 'halt')]);
  expect(receiver.requests[0]!.path).toBe(`/hooks/${token}/send?to=ops`);
  const [shown] = await admin.ask('{ webhooks { url } }');
  expect(showKinds(shown.url)).toBe(`${receiver.url}/hooks/<webhook>/send?to=ops`);
  expect((await admin.get('/evidence')).text).not.toContain(token);
});
