import { Api, eventually } from '@test/api';
import { ADMIN_KEY, runDocket, spawnServer } from '@test/process';
import { serve, SIGNING_KEY } from '@test/server';
import { atEnd, describeWithPostgres, scratchFolder, Storage } from '@test/stores';

async function start(folder: string, variables = {}) {
  const server = await spawnServer(folder, { DOCKET_SIGNING_KEY: SIGNING_KEY, ...variables });
  atEnd(() => server.stop('SIGKILL'));
  return server;
}

test('a second server on one SQLite folder refuses to start, until the first is gone', async () => {
  const storage = await Storage.create('sqlite');
  const first = await start(storage.folder);
  const inUse = `The data folder ${storage.folder} is in use by another Docket. Stop that one first`;
  expect(
    await runDocket(['serve', '--port', '0', '--data', storage.folder, '--recover-admin', 'default']),
  ).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(inUse),
  });
  await expect(serve(storage)).rejects.toThrow(inUse);
  await new Api(first.url, ADMIN_KEY).createTree('t', 1);

  await first.stop('SIGKILL');
  expect(await (await serve(storage)).admin.ask('{ tree(name: "t") { value } }')).toEqual({ value: 1 });
});

describeWithPostgres('on PostgreSQL', () => {
  test('a halt through the second server succeeds while the first is stopped with the write lock', async () => {
    const storage = await Storage.create('postgres');
    const second = await serve(storage);
    const first = await start(scratchFolder(), { DOCKET_DATABASE_URL: storage.url });
    const agent = (await second.admin.agentWith('agent', ['CALL', 'tool:ok'])).at(first.url);
    await storage.sql(`
      CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(2); RETURN NEW; END $$;
      CREATE TRIGGER slow BEFORE INSERT ON ledger_events FOR EACH ROW WHEN (NEW.content LIKE '%slow%') EXECUTE FUNCTION slow()`);
    const slow = agent.propose({ tool: 'ok', args: { pace: 'slow' } });
    const sleeping =
      "SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()";
    await eventually(async () => expect(await storage.sql(sleeping)).toHaveLength(1));

    first.child.kill('SIGSTOP');
    const startedMs = performance.now();
    const halt = await second.admin.order('halt');
    expect(performance.now() - startedMs).toBeLessThan(10_000);

    first.child.kill('SIGCONT');
    expect((await slow).position).toBeLessThan(halt.position);
    expect((await eventually(() => agent.propose({ tool: 'ok' }))).code).toBe('HALTED');
  });
});
