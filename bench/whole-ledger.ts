// What the server spends on work that reads the whole ledger.
import { setTimeout as sleep } from 'node:timers/promises';
import { post, residentMbOf, type Target } from './load';

const SAMPLE_EVERY_MS = 100;

export interface Cost {
  seconds: number;
  /** The highest of the server's resident memory, sampled ten times a second. */
  peakMb: number;
}

/** Issues a report on the whole ledger of a running server, and reads it. */
export function measureReport(target: Target): Promise<Cost> {
  return costOf(target, () => issueAndRead(target));
}

export function measureRebuild(target: Target): Promise<Cost> {
  return costOf(target, () => post(target, 'mutation { rebuildViews { events } }'));
}

async function costOf(target: Target, work: () => Promise<unknown>): Promise<Cost> {
  const startedMs = performance.now();
  let [peakMb, isDone] = [0, false];
  const working = work()
    .then(() => performance.now())
    .finally(() => (isDone = true));
  const sampling = (async () => {
    do {
      await sleep(SAMPLE_EVERY_MS);
      peakMb = Math.max(peakMb, await residentMbOf(target.url));
    } while (!isDone);
  })();
  const [endedMs] = await Promise.all([working, sampling]);
  return { seconds: (endedMs - startedMs) / 1000, peakMb };
}

async function issueAndRead(target: Target): Promise<void> {
  const { startReport } = await post<{ startReport: { id: string } }>(
    target,
    'mutation { startReport { id } }',
  );
  for (;;) {
    const { job } = await post<{ job: { endedAt: string | null; result: { report: string } | null } }>(
      target,
      'query ($id: ID!) { job(id: $id) { endedAt result error { message } } }',
      startReport,
    );
    if (job.result) {
      await post(target, 'query ($report: ID!) { report(id: $report) { figures { value } } }', job.result);
      return;
    }
    if (job.endedAt) throw new Error(`The report failed: ${JSON.stringify(job)}`);
    await sleep(SAMPLE_EVERY_MS);
  }
}
