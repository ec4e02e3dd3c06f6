// The server as a real process: killed, stopped and traced.
import { spawnSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Api, eventually, refusal } from '@test/api';
import { append } from '@test/appenders';
import { findPostgres, PostgresCluster, runSql } from '@test/postgres';
import { runDocket, spawnServer } from '@test/process';
import { atEnd, describeEachStore, scratchFolder, Storage } from '@test/stores';

async function start({ folder, url }: Storage, variables: object = {}, options: object = {}) {
  const server = await spawnServer(
    folder,
    { DOCKET_DATABASE_URL: url, DOCKET_SNAPSHOT_EVENTS: '200', ...variables },
    options,
  );
  atEnd(() => server.stop('SIGKILL'));
  return { ...server, admin: new Api(server.url) };
}

/** Sixteen clients append to a list until the server is gone. */
function load(agent: Api, acknowledged: Map<string, string>, unanswered: string[]) {
  const client = async () => {
    for (let sent = 0; sent < 5000; sent++) {
      const requestId = crypto.randomUUID();
      const decision = await append(agent, requestId).catch(() => undefined);
      if (!decision) return unanswered.push(requestId);
      acknowledged.set(requestId, decision.id);
    }
  };
  return Promise.all(Array.from({ length: 16 }, client));
}

describeEachStore('under load', (kind) => {
  test('kill -9 loses nothing acknowledged, and retries apply the rest once', async () => {
    const storage = await Storage.create(kind);
    let server = await start(storage);
    await server.admin.createTree('t', []);
    const agent = await server.admin.agentWith('agent', ['ADD', 'tree:t']);
    const acknowledged = new Map<string, string>();

    for (let round = 0; round < 3; round++) {
      const unanswered: string[] = [];
      const target = acknowledged.size + 300;
      const clients = load(agent.at(server.url), acknowledged, unanswered);
      await eventually(() => expect(acknowledged.size).toBeGreaterThan(target));
      await server.stop('SIGKILL');
      await clients;
      server = await start(storage);
      const recorded = new Map(
        (await server.admin.all('proposals(', 'id requestId')).map(({ id, requestId }) => [requestId, id]),
      );
      expect([...acknowledged].filter(([requestId, id]) => recorded.get(requestId) !== id)).toEqual([]);
      for (const requestId of unanswered)
        acknowledged.set(requestId, (await append(agent.at(server.url), requestId)).id);
    }
    expect((await server.admin.treeValue('t')).sort()).toEqual([...acknowledged.keys()].sort());
    expect(await server.admin.ask('{ replay { matched } }')).toEqual({ matched: acknowledged.size });
    const exported = await runDocket(['export', '--out', join(scratchFolder(), 'e.jsonl')], {
      DOCKET_URL: server.url,
      DOCKET_KEY: server.admin.key!,
    });
    expect(exported.status).toBe(0);
  });

  test('SIGTERM answers what it records, signs it, and logs no content', async () => {
    const storage = await Storage.create(kind);
    const server = await start(storage);
    await server.admin.createTree('t', ['Personal']);
    const agent = await server.admin.agentWith('agent', ['ADD', 'tree:t']);
    await agent.send('{ Personal }');
    await server.admin.ask(
      'mutation { suspend(principal: "agent", reason: "Personal") { to } resume(principal: "agent", reason: "Personal") { to } }',
    );
    const acknowledged = new Map<string, string>();
    const clients = load(agent, acknowledged, []);
    await eventually(() => expect(acknowledged.size).toBeGreaterThan(100));
    const metrics = (await server.admin.get('/metrics')).text;
    expect(await server.stop()).toBe(0);
    await clients;

    const [, size] = readFileSync(join(storage.folder, 'checkpoints/default.checkpoint'), 'utf8').split('\n');
    expect(Number(size)).toBe(10 + 2 * acknowledged.size);
    expect(
      server.output.stderr
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).msg),
    ).toContain('stopped');
    expect(metrics).toMatch(/^docket_decisions_total\{.*status="APPROVED".*\} \d+/m);
    expect(server.output.stdout + server.output.stderr + metrics).not.toMatch(/Personal|admin key for tests/);
  });
});

test('damage to the file of a snapshot is passed over, and to that of an event makes the ledger read-only', async () => {
  const storage = await Storage.create('sqlite');
  const first = await start(storage, { DOCKET_SNAPSHOT_EVENTS: '10' });
  await first.admin.createTree('t', ['kept']);
  for (let n = 0; n < 30; n++)
    await first.admin.propose({ tool: `tool-${n}`, justification: 'x'.repeat(500) });
  await eventually(async () => expect(await storage.sql('SELECT size FROM snapshots')).not.toEqual([]));
  await first.stop();
  const file = join(storage.folder, 'ledger.db');
  const damage = (change: (bytes: Buffer) => unknown) => {
    const bytes = readFileSync(file);
    change(bytes);
    writeFileSync(file, bytes);
  };

  const snapshots = await storage.sql('SELECT body FROM snapshots');
  damage((bytes) => {
    for (const start of snapshots.map(({ body }) => body.subarray(0, 16)))
      while (bytes.includes(start)) bytes[bytes.indexOf(start)]! ^= 1;
  });
  expect(await storage.sql('SELECT body FROM snapshots')).not.toEqual(snapshots);
  const second = await start(storage);
  expect((await second.admin.propose({ tool: 'x' })).position).toBe(64);
  await second.stop();

  // One that ends in the damaged page, wherever the others happen to.
  await storage.sql(`INSERT OR IGNORE INTO snapshots SELECT workspace, 0, position + 1, NULL, x'00'
                     FROM ledger_events WHERE leaf LIKE '%tool-15%'`);
  const pageBytes = 4096;
  damage((bytes) => {
    const page = Math.floor(bytes.indexOf('tool-15') / pageBytes) * pageBytes;
    bytes.fill(0, page, page + pageBytes);
  });
  const third = await start(storage);
  await expect(third.admin.propose({ tool: 'x' })).rejects.toMatchObject(
    refusal('UNAVAILABLE', 'damaged part'),
  );
  expect(await third.admin.treeValue('t')).toEqual(['kept']);
});

// A kill leaves the page cache whole, so only a trace shows that the disk was asked.
const canTrace = spawnSync('strace', ['-o', '/dev/null', 'true']).status === 0;
(canTrace ? test : test.skip)('on SQLite, every acknowledgement follows an fsync of the ledger', async () => {
  const trace = join(scratchFolder(), 'trace');
  const wrapper = [
    'strace',
    '-D',
    '-f',
    '--seccomp-bpf',
    '-y',
    '-s',
    '400',
    '-e',
    'trace=fsync,fdatasync,write,writev',
    '-o',
    trace,
    process.execPath,
  ];
  const server = await start(await Storage.create('sqlite'), {}, { wrapper });
  for (let n = 0; n < 25; n++) await server.admin.propose({ tool: 'x' });
  await server.stop();

  // Another thread syncs, so a sync counts only once it has returned.
  const syncing = new Set<string>();
  const steps = readFileSync(trace, 'utf8')
    .split('\n')
    .map((line) => {
      const [thread] = line.split(' ');
      if (/sync\(.*ledger\.db-wal/.test(line)) syncing.add(thread!);
      if (line.endsWith('= 0') && syncing.delete(thread!)) return 'S';
      return line.includes('HTTP/1.1 200') ? 'A' : '';
    });
  expect(steps.join('')).toMatch(/^(S+A){25}S*$/);
});

const canTracePostgres = canTrace && findPostgres() !== undefined;
(canTracePostgres ? test : test.skip)('on PostgreSQL too, even with synchronous_commit off', async () => {
  const tracer =
    'strace -D -f --seccomp-bpf -y -s 700 -e trace=fsync,fdatasync,recvfrom,sendto -o trace'.split(' ');
  const cluster = await PostgresCluster.create(findPostgres()!, { wrapper: tracer });
  atEnd(() => cluster.destroy());
  await runSql(cluster.url, 'ALTER ROLE docket SET synchronous_commit = off');
  const server = await start(await Storage.create('sqlite'), { DOCKET_DATABASE_URL: cluster.url });
  for (let n = 0; n < 25; n++) await server.admin.propose({ tool: 'x' });
  await server.stop();

  // A batch comes in, any process syncs the log, and the batch's own process confirms it.
  let writer: string | undefined;
  const steps = readFileSync(join(cluster.folder, 'trace'), 'utf8')
    .split('\n')
    .map((line) => {
      const [pid] = line.split(' ');
      if (line.includes('docket_append')) writer = pid;
      if (writer !== undefined && /sync\(.*pg_wal/.test(line)) return 'S';
      if (pid !== writer || !/sendto\(.*INSERT 0 /.test(line)) return '';
      writer = undefined;
      return 'A';
    });
  // The first batch creates the workspace.
  expect(steps.join('')).toMatch(/^(S+A){26}$/);
});

test('with no settings, the server makes its own keys, for their owner alone, and says how to sign in', async () => {
  const storage = await Storage.create('sqlite');
  const server = await start(storage, { DOCKET_ADMIN_KEY: undefined });
  const keyFile = /\$\(cat (\S+)\)/.exec(server.output.stdout)![1]!;
  expect(await new Api(server.url, readFileSync(keyFile, 'utf8').trim()).ask('{ me { id roles } }')).toEqual({
    id: 'admin',
    roles: ['ADMIN'],
  });
  expect([keyFile, join(storage.folder, 'signing.key')].map((path) => statSync(path).mode & 0o777)).toEqual([
    0o600, 0o600,
  ]);
  expect((await server.admin.get('/graphiql/graphiql.min.js')).status).toBe(200);

  const second = await runDocket(['serve', '--port', new URL(server.url).port, '--data', scratchFolder()]);
  expect(second).toMatchObject({ status: 2, stderr: expect.stringContaining('is in use') });
});
