import { setTimeout as sleep } from 'node:timers/promises';
import { Books } from './books';
import { measureConsole, type ConsoleFigures } from './console';
import { measureEvidence, type EvidenceTimes } from './evidence';
import type { Effort } from './gate';
import { measureHistory, type HistoryTimes } from './history';
import { medianLoad, residentMbOf, startServer } from './load';
import { measureRebuild, measureReport } from './whole-ledger';

export interface GrowthPoint extends HistoryTimes, EvidenceTimes, ConsoleFigures {
  perSecond: number;
  residentMb: number;
  startSeconds: number;
  reportSeconds: number;
  reportPeakMb: number;
  rebuildSeconds: number;
  rebuildPeakMb: number;
}

/** At each size: the rate and memory of the server that grew the ledger, the time of a restart, and then what reading it costs. */
export async function measureGrowth(
  folder: string,
  databaseUrl: string | undefined,
  effort: Effort,
): Promise<GrowthPoint[]> {
  let server = await startServer(folder, databaseUrl);
  try {
    let books = await Books.create(server.url, 'growing', 10_000, 10);
    await books.load(1);
    const points: GrowthPoint[] = [];
    for (const events of effort.ledgerSizes) {
      await books.growTo(events);
      const loads = [];
      for (let round = 0; round < 3; round++) loads.push(await books.load(effort.seconds / 2));
      const residentMb = await residentMbOf(server.url);
      // Long enough for a snapshot that is due.
      await sleep(1000);
      await server.stop();
      const startSeconds = await secondsOf(async () => (server = await startServer(folder, databaseUrl)));
      books = books.movedTo(server.url);

      const { admin } = books;
      const evidence = await measureEvidence(admin, folder);
      const { seconds: reportSeconds, peakMb: reportPeakMb } = await measureReport(admin);
      const { seconds: rebuildSeconds, peakMb: rebuildPeakMb } = await measureRebuild(admin);
      const history = await measureHistory(books, effort.seconds / 2);
      // Last, since the overview that it opens goes on counting the whole ledger.
      const pages = await measureConsole(admin, effort.rounds);
      const { perSecond } = medianLoad(loads);
      points.push({
        ...history,
        ...evidence,
        ...pages,
        perSecond,
        residentMb,
        startSeconds,
        reportSeconds,
        reportPeakMb,
        rebuildSeconds,
        rebuildPeakMb,
      });
    }
    return points;
  } finally {
    await server.stop();
  }
}

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const startedMs = performance.now();
  await work();
  return (performance.now() - startedMs) / 1000;
}
