import { readSettings, startServer } from '@docket/server';
import { Api } from './api';
import { built } from './built';
import { demoFolder } from './demo';
import { ADMIN_KEY, LATE_SUMMARIES } from './process';
import { atEnd, Storage, type StoreKind } from './stores';

export const SIGNING_KEY: string = built('libs/ledger/src').Signer.generatePem();

export type TestServer = Awaited<ReturnType<typeof serve>>;

/** A real server in this process, whose clock a test can move. */
export async function serve(
  where: StoreKind | Storage,
  variables: Record<string, string> = {},
  flags: object = {},
  offsetMs = 0,
) {
  const storage = typeof where === 'string' ? await Storage.create(where) : where;
  const clock = { offsetMs };
  const environment = {
    DOCKET_DATABASE_URL: storage.url,
    DOCKET_ADMIN_KEY: ADMIN_KEY,
    DOCKET_SIGNING_KEY: SIGNING_KEY,
    DOCKET_LOG_LEVEL: 'silent',
    ...LATE_SUMMARIES,
    ...variables,
  };
  const settings = readSettings(environment, { port: '0', data: storage.folder, ...flags });
  const running = await startServer({ ...settings, nowMs: () => Date.now() + clock.offsetMs });
  let stopped: Promise<void> | undefined;
  const stop = () => (stopped ??= running.stop());
  atEnd(stop);
  return { ...running, stop, storage, clock, admin: new Api(running.url) };
}

/** The same, with the demo already played. */
export async function serveDemo() {
  const storage = Object.assign(await Storage.create('sqlite'), { folder: await demoFolder() });
  return serve(storage, { DOCKET_SIGNING_KEY: '' }, { demo: true });
}
