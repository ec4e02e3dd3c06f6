// What it costs to erase one person from a long ledger, and what is left of the gate's rate meanwhile.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Effort } from './gate';
import { applyLoad, ledgerSize, median, metricOf, post, residentMbOf, startServer } from './load';
import { idOf, Shop } from './shop';

const SAMPLE_EVERY_MS = 250;
const START = `mutation ($onBehalfOf: [String!], $records: [String!]) {
  startErasure(onBehalfOf: $onBehalfOf, records: $records, reason: "benchmark") { id } }`;
const JOB = 'query ($id: ID!) { job(id: $id) { endedAt result error { message } } }';

interface Run {
  seconds: number;
  processorSeconds: number;
  /** The highest of the server's resident memory, sampled four times a second. */
  peakMb: number;
  erasedEvents: number;
}

export interface ErasureFigures {
  events: number;
  alone: Run;
  besideGate: Run;
  /** The medians of the rounds before and after that erasure, and the mean of those during it. */
  gatePerSecond: number;
  duringErasurePerSecond: number;
}

export async function measureErasure(
  folder: string,
  databaseUrl: string | undefined,
  effort: Effort,
): Promise<ErasureFigures> {
  let server = await startServer(folder, databaseUrl);
  try {
    const grown = await Shop.create(server.url, 'shop');
    await grown.growTo(effort.ledgerSizes[1]);
    await server.stop();
    server = await startServer(folder, databaseUrl);
    const { url } = server;
    return await measureErasureIn(new Shop({ ...grown.admin, url }, { ...grown.agent, url }), effort.seconds);
  } finally {
    await server.stop();
  }
}

export async function measureErasureIn(shop: Shop, roundSeconds: number): Promise<ErasureFigures> {
  const events = await ledgerSize(shop.admin);
  const alone = await erase(shop, 7);
  console.error(JSON.stringify({ alone }));
  const round = async (): Promise<number> => (await applyLoad(roundSeconds, () => shop.decide())).perSecond;
  // The first only warms up.
  const rates = [await round(), await round(), await round(), await round()].slice(1);
  const during: number[] = [];
  let isDone = false;
  const erasing = erase(shop, 8).finally(() => (isDone = true));
  const loading = (async () => {
    while (!isDone) during.push(await round());
  })();
  const [besideGate] = await Promise.all([erasing, loading]);
  rates.push(await round(), await round(), await round());
  const duringErasurePerSecond = during.reduce((sum, rate) => sum + rate, 0) / during.length;
  return { events, alone, besideGate, gatePerSecond: median(rates), duringErasurePerSecond };
}

async function erase({ admin }: Shop, customer: number): Promise<Run> {
  const processorSeconds = (): Promise<number> => metricOf(admin.url, 'process_cpu_seconds_total');
  const [startedMs, usedBefore] = [performance.now(), await processorSeconds()];
  const person = { onBehalfOf: [idOf(customer)], records: [`tree:shop/users/${idOf(customer)}`] };
  const { startErasure } = await post<{ startErasure: { id: string } }>(admin, START, person);
  let [peakMb, isDone] = [0, false];
  const sampling = (async () => {
    for (; !isDone; await sleep(SAMPLE_EVERY_MS)) peakMb = Math.max(peakMb, await residentMbOf(admin.url));
  })();
  try {
    for (;;) {
      await sleep(SAMPLE_EVERY_MS);
      const { job } = await post<{ job: { endedAt: string | null; result: { events: number } | null } }>(
        admin,
        JOB,
        startErasure,
      );
      if (!job.endedAt) continue;
      if (!job.result?.events) throw new Error(`The erasure failed: ${JSON.stringify(job).slice(0, 500)}`);
      const seconds = (performance.now() - startedMs) / 1000;
      return {
        seconds,
        processorSeconds: (await processorSeconds()) - usedBefore,
        peakMb,
        erasedEvents: job.result.events,
      };
    }
  } finally {
    isDone = true;
    await sampling;
  }
}
