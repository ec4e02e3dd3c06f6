// Loads that each try to end or stall a server with a heap of 256 MB, while another workspace's calls go on.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ADMISSION_LOADS, prepareWorkspace, type AdmissionLoad } from './admission-loads';
import { applyManifest, createWorkspace, metricOf, quantile, startServer, type Target } from './load';
import { besideCalls, timed } from './neighbour';

const HEAP = '--max-old-space-size=256';
const PAUSE_MS = 20;
const CALL = { tool: 'note', args: { text: 'x'.repeat(20_000) } };

export interface AdmissionFigures {
  /** What the senders of the load were told. */
  outcome: string;
  isServerAlive: boolean;
  peakResidentMb: number;
  /** Sampled ten times a second, with garbage. */
  peakHeapMb: number;
  /** The other workspace's calls of 20 kB, one after another. */
  calls: number;
  failedCalls: number;
  callP50Ms: number;
  callMaxMs: number;
  /** Of the loaded workspace, by a key that carries the load. NaN if it failed. */
  haltMs: number;
}

/** Each load has a server of its own. DOCKET_BENCH_LOADS picks some by name. */
export async function measureAdmission(folder: string): Promise<Record<string, AdmissionFigures>> {
  const names = process.env.DOCKET_BENCH_LOADS?.split(',') ?? Object.keys(ADMISSION_LOADS);
  const figures: Record<string, AdmissionFigures> = {};
  for (const name of names) {
    const load = ADMISSION_LOADS[name];
    if (!load) throw new Error(`There is no load ${name}, only ${Object.keys(ADMISSION_LOADS).join(', ')}.`);
    figures[name] = await measureLoad(join(folder, name), load);
    console.error(name, JSON.stringify(figures[name]));
  }
  return figures;
}

async function measureLoad(folder: string, load: AdmissionLoad): Promise<AdmissionFigures> {
  const server = await startServer(folder, undefined, [HEAP]);
  const leftOpen: (() => void)[] = [];
  try {
    const [neighbour] = await applyManifest(await createWorkspace(server.url, 'neighbour'), {
      principals: [{ id: 'agent', roles: ['AGENT'] }],
      grants: [{ to: 'agent', access: ['CALL'], resource: 'tool:*' }],
    });
    const workspace = await prepareWorkspace(server.url, (close) => leftOpen.push(close));
    const apply = await load(workspace);
    const peaks = { residentMb: 0, heapMb: 0 };
    let isLoaded = true;
    const keepSampling = async (): Promise<void> => {
      while (await sleep(100).then(() => isLoaded)) {
        const read = async (name: string): Promise<number> =>
          (await metricOf(server.url, name).catch(() => 0)) / 1e6;
        peaks.heapMb = Math.max(peaks.heapMb, await read('nodejs_heap_size_used_bytes'));
        peaks.residentMb = Math.max(peaks.residentMb, await read('process_resident_memory_bytes'));
      }
    };
    const sampling = keepSampling();
    const halt = JSON.stringify({ query: 'mutation { halt(reason: "benchmark") { to } }' });
    const calls = { agent: neighbour as Target, call: CALL, pauseMs: PAUSE_MS };
    const { result, latenciesMs } = await besideCalls(calls, async () => ({
      outcome: await apply().catch((error: unknown) => `failed: ${String(error)}`),
      haltMs: await timed(workspace.admin, '/graphql', halt, 'HALTED'),
    }));
    isLoaded = false;
    await sampling;
    const answeredMs = latenciesMs.filter((ms) => !Number.isNaN(ms));
    return {
      ...result,
      isServerAlive: server.child.exitCode === null && server.child.signalCode === null,
      peakResidentMb: Math.round(peaks.residentMb),
      peakHeapMb: Math.round(peaks.heapMb),
      calls: latenciesMs.length,
      failedCalls: latenciesMs.length - answeredMs.length,
      callP50Ms: quantile(answeredMs, 0.5),
      callMaxMs: quantile(answeredMs, 1),
    };
  } finally {
    for (const close of leftOpen) close();
    await server.stop('SIGKILL');
  }
}
