// What sessions and budgets promise must outlast races, retries, restarts, a second server and a restore.
import { moveLedger, readSettings } from '@docket/server';
import { eventually, refusal } from '@test/api';
import { Desk, DESK_POLICY } from '@test/desk';
import { serve, type TestServer } from '@test/server';
import { describeEachStore, describeWithPostgres, scratchFolder, Storage } from '@test/stores';

const PROPOSE_MANY =
  'mutation ($inputs: [ProposalInput!]!) { proposeMany(inputs: $inputs) { proposal { status code } } }';

const times = <T>(length: number, make: (n: number) => T) => Array.from({ length }, (_, n) => make(n));

describeEachStore('sessions and budgets', (kind) => {
  let servers: TestServer[];
  let desk: Desk;
  /** On PostgreSQL, odd numbers reach a second server. */
  const via = (n: number) => desk.at(servers[n % servers.length]!.url);

  beforeAll(async () => {
    const storage = await Storage.create(kind);
    servers = [await serve(storage)];
    if (storage.url) servers.push(await serve(storage, {}, { data: scratchFolder() }));
  });
  beforeEach(async () => void (desk = await Desk.open(await servers[0]!.admin.newWorkspace())));
  afterEach(async () => expect((await desk.expectReplay()).erased).toBe(0));

  test('racing calls fill a budget exactly, whichever way they come', async () => {
    const refund = (n: number) => ({
      tool: 'refund',
      session: `s${n % 3}`,
      args: { to: 'ann', amount: 0.05 },
    });
    const ways = [
      (n: number) => via(n).post('/calls', { ...refund(n), claimId: 'executor' }),
      (n: number) => via(n).agent.propose(refund(n)),
      async (n: number) =>
        (await via(n).agent.ask(PROPOSE_MANY, { inputs: times(4, refund) })).map(
          (each: any) => each.proposal,
        ),
      async (n: number) => (await via(n).post('/batch', { calls: times(4, refund) })).calls,
    ];
    const answers = (await Promise.all(times(6, (n) => ways.map((way) => way(n))).flat())).flat();
    expect(answers.map(({ status, code }) => code ?? status).sort()).toEqual([
      ...times(20, () => 'APPROVED'),
      ...times(40, () => 'BUDGET'),
    ]);
  });

  test('a warning, a permission, a person and a closing all bind the very next call', async () => {
    expect([await via(1).tries('s', 'post'), await via(1).tries('s', 'mail', { to: 'ann' })]).toEqual([
      'APPROVED',
      'FORBIDDEN',
    ]);
    await via(0).call('s', 'read_mail');
    expect(await via(1).tries('s', 'post')).toBe('FORBIDDEN');
    await via(0).run('s', 'look_up', {}, ['ann'], { onBehalfOf: 'ann' });
    expect(await via(1).tries('s', 'mail', { to: 'ann' })).toBe('APPROVED');
    expect(await via(1).tries('s', 'other', {}, { onBehalfOf: 'bob' })).toBe('CONFLICT');
    await via(0).end('s');
    expect(await via(1).tries('s', 'post')).toBe('ERROR');
    expect(await via(1).tries('s', 'other', {}, { onBehalfOf: 'bob' })).toBe('CONFLICT');
  });

  test('a warning voids an approval that is not yet claimed', async () => {
    const { id } = await via(1).agent.propose({ session: 's', tool: 'post' });
    await via(0).call('s', 'read_mail');
    await expect(via(1).agent.claim(id)).rejects.toMatchObject(refusal('FORBIDDEN', 'warned'));
  });

  test('calls that race the end of their session never find it empty', async () => {
    const sessions = times(10, (n) => `s${n}`);
    await Promise.all(sessions.map((session) => desk.call(session, 'read_mail')));
    const answers = await Promise.all(
      sessions.map(async (session, n) => {
        const post = (m: number) => via(m).tries(session, 'post');
        const racing = [post(0), via(n).end(session), post(1), via(n + 1).say(session, 'hello'), post(0)];
        const [first, , second, , third] = await Promise.all(racing);
        expect(await post(n)).toBe('ERROR');
        return [first, second, third];
      }),
    );
    expect(answers.flat().filter((code) => code !== 'FORBIDDEN' && code !== 'ERROR')).toEqual([]);
    expect(await desk.events('SessionClosed')).toHaveLength(10);
  });

  test.each([
    ['the same policy', DESK_POLICY],
    [
      'a policy that keeps less',
      { remember: DESK_POLICY.remember.map((each) => ({ ...each, match: ['tool:x'] })) },
    ],
    ['a policy that redacts more', { ...DESK_POLICY, redact: { patterns: ['ACME-[0-9]{4}'] } }],
    ['a policy that keeps more', { ...DESK_POLICY, record: { results: true } }],
  ])('each retry acts once, under %s', async (_, policy) => {
    const propose = (tool: string, args: object) => desk.agent.propose({ session: 's', tool, args });
    const [cancel, refund] = [await propose('cancel', {}), await propose('refund', { to: 'ann', amount: 1 })];
    const order = await desk.call('s', 'get_order', { id: 'ACME-1234' });
    const report = { outcome: 'SUCCEEDED', result: { id: 'ACME-1234' } };
    const sendAll = async (through: Desk) => [
      await through.say('s', 'It is ACME-1234', 'message'),
      await through.post(`/calls/${cancel.id}/confirm`, { approve: true }, 'confirm'),
      await through.post(`/calls/${refund.id}/claim`, { claimId: 'executor' }, 'claim'),
      await through.post(`/calls/${order.id}/outcome`, report, 'outcome'),
      await through.post(`/calls/${order.id}/outcome`, report),
      await through.end('s'),
    ];
    const gist = (answers: any[]) => answers.map((each) => each.position ?? [each.status, each.claimed]);
    const first = await sendAll(via(0));
    await desk.admin.setPolicy(policy);
    const size = await desk.admin.size();
    expect(gist(await sendAll(via(1)))).toEqual(gist(first));
    expect(await desk.admin.size()).toBe(size);
    await expect(desk.say('s', 'Something else', 'message')).rejects.toMatchObject(refusal('CONFLICT'));
  });

  test('a restore closes every session, also those that began after the backup, and each time', async () => {
    const first = await serve(kind);
    const restored = await Desk.open(first.admin);
    await restored.say('s', 'hello');
    await first.stop();
    const backups = [await first.storage.backUp(), await first.storage.backUp()];
    let server = await serve(first.storage);
    for (const session of ['s', 'later', 'ended']) await restored.at(server.url).call(session, 'read_mail');
    await restored.at(server.url).end('ended');

    for (const [fresh, closings] of [
      ['new', 3],
      ['newer', 4],
    ] as const) {
      await server.stop();
      backups.pop()!();
      desk = restored.at((server = await serve(first.storage)).url);
      await desk.admin.ask('mutation { acceptRestore(reason: "disk failure") { size } }');
      await desk.admin.order('liftHalt');
      for (const session of ['s', 'later', 'ended']) expect(await desk.tries(session, 'post')).toBe('ERROR');
      expect(await desk.tries(fresh, 'post')).toBe('APPROVED');
      expect(await desk.events('SessionClosed')).toMatchObject(
        times(closings, () => ({ data: { trigger: 'RESTORED' } })),
      );
    }
    expect((await desk.admin.ask('{ session(agent: "agent", id: "later") { id } }')).id).toBe('later');
  });
});

test("a revoked key's messages and closings count toward what is recorded of it", async () => {
  const { admin } = await serve('sqlite', { DOCKET_LIMIT_REVOKED_PROPOSALS_PER_HOUR: '2' });
  const desk = await Desk.open(admin);
  const { id } = await desk.call('s', 'look_up');
  await admin.order('revoke', 'agent');
  const large = 'x'.repeat(20_000);
  for (const send of [
    () => desk.say('s', large),
    () => desk.post(`/calls/${id}/outcome`, { outcome: 'SUCCEEDED', result: large }),
  ])
    await expect(send()).rejects.toMatchObject(refusal('TOO_LARGE', 'REVOKED'));
  await desk.say('s', 'hello');
  await desk.end('s');
  for (const send of [() => desk.say('t', 'hello'), () => desk.end('t')])
    await expect(send()).rejects.toMatchObject(refusal('RATE_LIMITED', 'REVOKED'));
});

describeWithPostgres('a restore that one server accepts', () => {
  test('closes the sessions that another had opened', async () => {
    const first = await serve('postgres');
    const before = await Desk.open(first.admin);
    await first.stop();
    const restore = await first.storage.backUp();
    const data = scratchFolder();
    const both = () => Promise.all([serve(first.storage), serve(first.storage, {}, { data })]);
    const running = await both();
    await before.at(running[1].url).call('s', 'read_mail');
    await before.at(running[0].url).admin.size();
    await Promise.all(running.map(({ stop }) => stop()));
    restore();

    const desk = before.at((await both())[0].url);
    await desk.admin.ask('mutation { acceptRestore(reason: "disk failure") { size } }');
    await eventually(async () => expect(await desk.events('SessionClosed')).toHaveLength(1));
    await desk.admin.order('liftHalt');
    expect(await desk.tries('s', 'post')).toBe('ERROR');
  });
});

describeWithPostgres('a ledger that moves to PostgreSQL', () => {
  test('keeps its memory, its budgets and its closed sessions', async () => {
    const { admin, storage, stop } = await serve('sqlite');
    const before = await Desk.open(admin);
    await before.call('warned', 'read_mail');
    await before.refund('ann', 1, 'closed');
    await before.end('closed');
    await stop();
    storage.url = (await Storage.create('postgres')).url;
    await moveLedger(readSettings({ DOCKET_DATABASE_URL: storage.url }, { data: storage.folder }), () => {});

    const desk = before.at((await serve(storage)).url);
    expect([
      await desk.tries('warned', 'post'),
      await desk.tries('closed', 'post'),
      await desk.refund('ann', 0.01),
    ]).toEqual(['FORBIDDEN', 'ERROR', 'BUDGET']);
    await desk.expectReplay();
  });
});
