// What a job that reads a long ledger costs the server, and what is left of the gate's rate meanwhile.
import { setTimeout as sleep } from 'node:timers/promises';
import { applyLoad, ledgerSize, median, metricOf, post, residentMbOf, type Target } from './load';
import type { Shop } from './shop';

const SAMPLE_EVERY_MS = 250;
const JOB = 'query ($id: ID!) { job(id: $id) { endedAt result error { message } } }';

/** A mutation that starts a job, under the alias `job`. */
export interface JobOrder {
  mutation: string;
  variables?: object;
}

export interface JobFigures<Result> {
  /** The ledger's size as the job starts, and what the gate adds until it ends. */
  events: number;
  addedEvents: number;
  seconds: number;
  /** The server's, with the gate's own. */
  processorSeconds: number;
  /** The highest of the server's resident memory, sampled four times a second. */
  peakMb: number;
  /** The median of the rounds before and after the job, and the rate over the whole of it. */
  gatePerSecond: number;
  duringJobPerSecond: number;
  /** The slowest of all the decisions during the job. */
  longestWaitMs: number;
  result: Result;
}

/** The clients send patches without a pause, from before the job starts until after it ends. */
export async function measureBesideGate<Result>(
  shop: Shop,
  order: JobOrder,
  roundSeconds: number,
): Promise<JobFigures<Result>> {
  const { admin } = shop;
  const round = async (): Promise<number> => (await applyLoad(roundSeconds, () => shop.decide())).perSecond;
  const processorSeconds = (): Promise<number> => metricOf(admin.url, 'process_cpu_seconds_total');
  // The first only warms up.
  const rates = [await round(), await round(), await round()].slice(1);
  const [events, usedBefore, startedMs] = [
    await ledgerSize(admin),
    await processorSeconds(),
    performance.now(),
  ];

  let [isDone, peakMb, decisions, longestWaitMs] = [false, 0, 0, 0];
  const decide = async (): Promise<void> => {
    const sentMs = performance.now();
    await shop.decide();
    decisions++;
    longestWaitMs = Math.max(longestWaitMs, performance.now() - sentMs);
  };
  const load = async (): Promise<void> => {
    while (!isDone) await applyLoad(1, decide);
  };
  const sample = async (): Promise<void> => {
    for (; !isDone; await sleep(SAMPLE_EVERY_MS)) peakMb = Math.max(peakMb, await residentMbOf(admin.url));
  };
  const running = resultOf<Result>(admin, order).finally(() => (isDone = true));
  const [result] = await Promise.all([running, load(), sample()]);
  const seconds = (performance.now() - startedMs) / 1000;
  const used = (await processorSeconds()) - usedBefore;
  const addedEvents = (await ledgerSize(admin)) - events;

  rates.push(await round(), await round(), await round());
  return {
    events,
    addedEvents,
    seconds,
    processorSeconds: used,
    peakMb,
    gatePerSecond: median(rates),
    duringJobPerSecond: decisions / seconds,
    longestWaitMs,
    result,
  };
}

async function resultOf<Result>(admin: Target, { mutation, variables }: JobOrder): Promise<Result> {
  const started = await post<{ job: { id: string } }>(admin, mutation, variables);
  for (;;) {
    await sleep(SAMPLE_EVERY_MS);
    const { job } = await post<{ job: { endedAt: string | null; result: Result | null } }>(
      admin,
      JOB,
      started.job,
    );
    if (job.result) return job.result;
    if (job.endedAt) throw new Error(`The job failed: ${JSON.stringify(job).slice(0, 500)}`);
  }
}
