// Two servers on a PostgreSQL that dies, with a real synchronous standby.
import { Api, eventually, refusal } from '@test/api';
import { append, Appenders } from '@test/appenders';
import { DatabaseAddress } from '@test/database-address';
import { findPostgres, PostgresCluster, runSql } from '@test/postgres';
import { startReceiver } from '@test/receiver';
import { serve, type TestServer } from '@test/server';
import { atEnd, describeWithPostgres } from '@test/stores';
import { subscribe } from '@test/subscribe';

describeWithPostgres('when PostgreSQL fails', () => {
  let primary: PostgresCluster;
  let standby: PostgresCluster;
  let address: DatabaseAddress;
  let servers: TestServer[];
  let admin: Api;
  let agent: Api;
  const onEach = (api: Api) => servers.map(({ url }) => api.at(url));

  beforeAll(async () => {
    primary = await PostgresCluster.create(findPostgres()!);
    atEnd(() => primary.destroy());
    standby = await primary.addSynchronousStandby();
    atEnd(() => standby.destroy());
    address = await DatabaseAddress.open(primary.url);
    const variables = { DOCKET_DATABASE_URL: address.url, DOCKET_WEBHOOK_NETWORKS: '127.0.0.1' };
    servers = await Promise.all([serve('sqlite', variables), serve('sqlite', variables)]);
  });
  beforeEach(async () => {
    admin = await eventually(() => servers[0]!.admin.newWorkspace());
    await admin.createTree('t', []);
    agent = await admin.agentWith('agent', ['ADD', 'tree:t'], ['CALL', 'tool:ok']);
  });

  async function expectUnavailable(call: string) {
    const attempts = [
      ...onEach(agent).flatMap((each) => [() => each.propose({ tool: 'ok' }), () => each.claim(call)]),
      () => admin.size(),
      () => new Api(admin.url, 'dk_other_x').size(),
    ];
    for (const attempt of attempts) await expect(attempt()).rejects.toMatchObject(refusal('UNAVAILABLE'));
    expect([(await admin.get('/readyz')).status, (await admin.get('/healthz')).status]).toEqual([503, 200]);
    expect((await servers[0]!.admin.get('/metrics')).text).toMatch(/^docket_failures_total\{.*task="store"/m);
  }

  test('by kill -9, nothing is approved, nothing acknowledged is lost, and the servers recover', async () => {
    const clients = new Appenders(onEach(agent));
    await clients.reach(50);
    await primary.kill();
    await expectUnavailable('7');

    primary.start();
    await clients.reach(50);
    await clients.expectNothingLost(admin);
    expect([...clients.errorCodes]).toEqual(['UNAVAILABLE']);
    expect((await admin.get('/readyz')).status).toBe(200);
  });

  test.each(['terminate', 'cancel'])(
    'to reach its standby, a retry is not answered from a commit that only the primary has (%s)',
    async (how) => {
      const waitingWriter = `FROM pg_stat_activity JOIN pg_locks USING (pid)
                           WHERE wait_event = 'SyncRep' AND locktype = 'advisory'`;
      const writerWaits = () =>
        eventually(async () => expect(await runSql(primary.url, `SELECT ${waitingWriter}`)).toHaveLength(1));
      standby.crash();
      try {
        const first = append(agent, how).catch((error) => error.code);
        await writerWaits();
        // As after a restart of the primary, the commit now shows there, and the standby has never had it.
        await runSql(primary.url, `SELECT pg_${how}_backend(pid) ${waitingWriter}`);
        expect(await first).toBe('UNAVAILABLE');
        const retry = append(agent, how);
        expect(await Promise.race([retry, writerWaits().then(() => 'it waits')])).toBe('it waits');
      } finally {
        standby.start();
      }
      expect((await eventually(() => append(agent, how))).status).toBe('APPROVED');
    },
  );

  test('for good, the standby takes over with no gap in the ledger, a feed or a webhook', async () => {
    const receiver = await startReceiver();
    await admin.ask(
      `mutation { registerWebhook(input: { name: "w", url: "${receiver.url}", reason: "test" }) { secret } }`,
    );
    await admin.register('idle');
    const transitions = [await admin.order('suspend', 'idle'), await admin.order('resume', 'idle')];
    const follow = (after: number) =>
      subscribe(admin, `subscription { events(after: ${after}) { position } }`);
    const feeds = [follow(0)];
    const clients = new Appenders(onEach(agent));
    await clients.reach(40);
    await primary.kill();
    address.moveTo(standby.url);
    // Until it is promoted it may lag, and a key that was revoked might still open it.
    await expectUnavailable('7');

    standby.promote();
    await clients.reach(40);
    await clients.expectNothingLost(admin);
    expect([...clients.errorCodes]).toEqual(['UNAVAILABLE']);

    for (const [n, order] of ['suspend', 'resume'].entries())
      transitions.push(await onEach(admin)[n]!.order(order, 'idle'));
    const size = await admin.size();
    const followed = () => feeds.flatMap(({ received }) => received.map(({ position }) => position));
    await eventually(() => {
      // A feed that met the outage has ended with UNAVAILABLE, and its reader goes on from where it was.
      if (feeds.at(-1)!.end) feeds.push(follow(followed().at(-1) ?? 0));
      expect(followed()).toEqual(Array.from({ length: size - 1 }, (_, n) => n + 1));
    });
    await Promise.all(feeds.map((feed) => feed.close()));
    // The lease of a delivery that the outage cut short must run out first.
    for (const { clock } of servers) clock.offsetMs = 31_000;
    await eventually(() =>
      expect([...new Set(receiver.positions())]).toEqual(transitions.map(({ position }) => position)),
    );
  });
});
