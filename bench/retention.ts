// What it costs to drop the content of a long ledger, what that frees, and what is left of the gate's rate meanwhile.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Effort } from './gate';
import { applyLoad, ledgerSize, median, post, residentMbOf, startServer } from './load';
import { Shop } from './shop';

const SAMPLE_EVERY_MS = 250;
/** Under a load without end the ledger would outgrow the sweep, so the gate is tried for one part in five. */
const REST_PER_ROUND = 4;
const JOB = 'query ($id: ID!) { job(id: $id) { endedAt result error { message } } }';
/** Node's flags for a server that lives three days from now. */
export const LATER = ['--import', 'data:text/javascript,const{now}=Date;Date.now=()=>now()+3*864e5'];

interface Job {
  endedAt: string | null;
  result: { events: number; spaceWarning?: string } | null;
}

export interface RetentionFigures {
  events: number;
  droppedEvents: number;
  seconds: number;
  /** The highest of the server's resident memory, sampled four times a second. */
  peakMb: number;
  /** The median of the rounds before the sweep, and the mean of those during it. */
  gatePerSecond: number;
  duringSweepPerSecond: number;
  /** On SQLite, of ledger.db and views.db. The rounds during the sweep add `addedEvents`. */
  megabytes?: { before: number[]; after: number[] };
  addedEvents: number;
}

export async function measureRetention(
  folder: string,
  databaseUrl: string | undefined,
  effort: Effort,
): Promise<RetentionFigures> {
  let server = await startServer(folder, databaseUrl);
  try {
    const grown = await Shop.create(server.url, 'shop');
    await grown.growTo(effort.ledgerSizes[1]);
    await server.stop();
    server = await startServer(folder, databaseUrl, LATER);
    const { url } = server;
    const shop = new Shop({ ...grown.admin, url }, { ...grown.agent, url });
    return await measureRetentionIn(shop, effort.seconds, databaseUrl === undefined ? folder : undefined);
  } finally {
    await server.stop();
  }
}

export async function measureRetentionIn(
  shop: Shop,
  roundSeconds: number,
  folder?: string,
): Promise<RetentionFigures> {
  const { admin } = shop;
  const sizes = (): number[] =>
    folder === undefined
      ? []
      : ['ledger.db', 'views.db'].map((name) => statSync(join(folder, name)).size / 1e6);
  const round = async (): Promise<number> => (await applyLoad(roundSeconds, () => shop.decide())).perSecond;
  // The first only warms up.
  const rates = [await round(), await round(), await round(), await round()].slice(1);
  await post(admin, 'mutation { setRetention(days: 1, reason: "benchmark") { days } }');
  const [events, before, startedMs] = [await ledgerSize(admin), sizes(), performance.now()];
  const { startRetention } = await post<{ startRetention: { id: string } }>(
    admin,
    'mutation { startRetention { id } }',
  );

  let [peakMb, isDone] = [0, false];
  const watch = async (): Promise<Job> => {
    for (; ; await sleep(SAMPLE_EVERY_MS)) {
      peakMb = Math.max(peakMb, await residentMbOf(admin.url));
      const { job } = await post<{ job: Job }>(admin, JOB, startRetention);
      if (job.endedAt) return job;
    }
  };
  const watching = watch().finally(() => (isDone = true));
  const during: number[] = [];
  const load = async (): Promise<void> => {
    while (!isDone) {
      during.push(await round());
      await Promise.race([watching, sleep(REST_PER_ROUND * roundSeconds * 1000)]);
    }
  };
  const [job] = await Promise.all([watching, load()]);
  if (!job.result?.events || job.result.spaceWarning)
    throw new Error(`The sweep failed: ${JSON.stringify(job).slice(0, 500)}`);
  return {
    events,
    droppedEvents: job.result.events,
    seconds: (performance.now() - startedMs) / 1000,
    peakMb,
    gatePerSecond: median(rates),
    duringSweepPerSecond: during.reduce((sum, rate) => sum + rate, 0) / during.length,
    megabytes: folder === undefined ? undefined : { before, after: sizes() },
    addedEvents: (await ledgerSize(admin)) - events,
  };
}
