import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '@docket/events';
import { DEFAULT_LIMITS } from '@docket/server';
import { ViewsDatabase } from '@docket/views';
import { eventually, refusal } from '@test/api';
import { atEnd, describeEachStore, Storage } from '@test/stores';
import { Refusals } from '../src/core/config/refusals';
import { Log } from '../src/core/config/log';
import { JobRunner, type JobWork } from '../src/core/jobs/job-runner';
import { Jobs } from '../src/core/jobs/jobs';
import { Pacer } from '../src/core/admission/pacer';

const callerOf = (id: string, role = 'AUDITOR'): any => ({
  workspace: { name: 'w' },
  principal: { id, roles: [role] },
});
const OWNER = callerOf('owner');

const connections = new Map<unknown, ViewsDatabase>();

/** The jobs of one server on a real database, with work that a test controls. */
async function jobsOn({ url, folder }: Storage, limits: object = {}) {
  // Only PostgreSQL takes several servers, so on SQLite they share the one connection.
  const key = url ? Symbol() : folder;
  if (!connections.has(key)) {
    connections.set(
      key,
      await ViewsDatabase.open(
        url ? { kind: 'postgres', url } : { kind: 'sqlite', file: join(folder, 'views.db') },
      ),
    );
    atEnd(() => connections.get(key)!.close());
  }
  const views = connections.get(key);
  const server = { offsetMs: 0, erase: (): unknown => undefined };
  const workspaces: any = {
    views,
    all: () => [],
    pacer: new Pacer(() => 0),
    onErasure: (hook: any) => (server.erase = () => hook({ name: 'w' })),
  };
  const settings: any = {
    limits: { ...DEFAULT_LIMITS, ...limits },
    nowMs: () => Date.now() + server.offsetMs,
  };
  const log = new Log('silent');
  const runner = new JobRunner(workspaces, settings, new Refusals(log), log);
  const jobs = new Jobs(runner, settings, workspaces);
  await runner.onModuleInit();
  jobs.onModuleInit();
  atEnd(() => runner.onModuleDestroy());
  return Object.assign(server, {
    jobs,
    runner,
    start: async (run: JobWork) => (await jobs.start(OWNER, { kind: 'EXPORT', asked: {}, size: 8, run })).id,
    shows: (id: string, expected: object) =>
      eventually(async () => expect(await jobs.find(OWNER, id)).toMatchObject(expected)),
  });
}

/** Writes a part of a file, and then works until it is stopped. */
function endless() {
  const work = {
    hasEnded: false,
    run: (async (job) => {
      try {
        await job.saveFile({ name: 'a', mediaType: 'text/plain' }, ['personal']);
        job.progress(1, 4);
        for (;;) await sleep(5).then(() => job.pace());
      } finally {
        work.hasEnded = true;
      }
    }) as JobWork,
  };
  return work;
}

describeEachStore('a job', (kind) => {
  const partsIn = (storage: Storage) => storage.sql('SELECT id FROM job_parts', 'views');

  test('keeps its result and its file for other servers, and for a day', async () => {
    const storage = await Storage.create(kind);
    const [here, there] = [await jobsOn(storage), await jobsOn(storage)];
    const chunks = [randomBytes(100), randomBytes(700_000), randomBytes(200_000)];
    const id = await here.start((job) =>
      job.saveFile({ name: 'a', mediaType: 'b' }, chunks).then(() => ({ rows: 3 })),
    );
    await there.shows(id, { status: 'DONE', position: 7, result: { rows: 3 }, file: { bytes: 900_100 } });
    expect(
      (await buffer(there.jobs.readFile({ workspace: 'w', id }, 900_100))).equals(Buffer.concat(chunks)),
    ).toBe(true);
    expect((await there.jobs.cancel(OWNER, id)).status).toBe('DONE');

    there.offsetMs = 25 * 3600_000;
    expect([await there.jobs.list(OWNER), await partsIn(storage)]).toEqual([[], []]);
  });

  test.each(['CANCELLED', 'FAILED'])(
    'is stopped from another server, as %s, and leaves no file',
    async (status) => {
      const storage = await Storage.create(kind);
      const [here, there, work] = [await jobsOn(storage), await jobsOn(storage), endless()];
      const id = await here.start(work.run);
      await there.shows(id, { status: 'RUNNING', done: 1, total: 4 });
      await expect(there.jobs.cancel(callerOf('other', 'OPERATOR'), id)).rejects.toMatchObject(
        refusal('FORBIDDEN'),
      );

      await (status === 'CANCELLED' ? there.jobs.cancel(callerOf('boss', 'ADMIN'), id) : there.erase());
      expect(await partsIn(storage)).toEqual([]);
      await eventually(() => expect(work.hasEnded).toBe(true));
      await here.shows(id, { status, file: undefined });
    },
  );

  test('waits its turn, and is refused past the limits', async () => {
    const server = await jobsOn(await Storage.create(kind), {
      unfinishedJobs: 3,
      keptJobs: 2,
      jobFileBytes: 10,
    });
    const [first] = [await server.start(endless().run), await server.start(endless().run)];
    const large = await server.start((job) => job.saveFile({ name: 'a', mediaType: 'b' }, ['eleven long']));
    await expect(server.start(endless().run)).rejects.toMatchObject(
      refusal('RATE_LIMITED', '3 unfinished jobs'),
    );
    await server.shows(large, { status: 'QUEUED' });

    await server.jobs.cancel(OWNER, first);
    await server.shows(large, { status: 'FAILED', error: refusal('TOO_LARGE', '10 bytes') });
    const failing = await server.start(() => Promise.reject(new Refusal('CONFLICT', 'No.')));
    await server.shows(failing, { error: refusal('CONFLICT', 'No.') });
    expect((await server.jobs.list(OWNER)).map(({ status }) => status)).toEqual([
      'FAILED',
      'FAILED',
      'RUNNING',
    ]);
  });

  test('fails when its server stops, or falls silent', async () => {
    const storage = await Storage.create(kind);
    const [stopping, silent, there] = [await jobsOn(storage), await jobsOn(storage), await jobsOn(storage)];
    const stopped = { status: 'FAILED', error: refusal('UNAVAILABLE', 'Start it again') };
    const [first, second] = [await stopping.start(endless().run), await silent.start(endless().run)];
    await stopping.runner.onModuleDestroy();
    expect(await there.jobs.find(OWNER, first)).toMatchObject(stopped);
    await there.shows(second, { status: 'RUNNING' });
    there.offsetMs = 60_000;
    expect(await there.jobs.find(OWNER, second)).toMatchObject(stopped);
  });
});
