import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launch } from '../test/support/process';
import { Books } from './books';
import { applyLoad, CLIENTS, startServer, type Load } from './load';

export interface Effort {
  rounds: number;
  seconds: number;
  /** How often a whole process is timed. */
  processRuns: number;
  /** The sizes, in events, at which growth is measured. */
  ledgerSizes: [number, number];
}

const BATCH_SIZE = 100;

export const LOADS = ['noop', 'smallTree', 'largeTree', 'batched'] as const;
export type Loaded = (typeof LOADS)[number];

export interface Rates extends Record<Loaded, Load> {
  /** Emmett's appends on PostgreSQL; on SQLite, the toolkit's decisions in memory. */
  peerPerSecond: number;
}

export async function inScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'docket-bench-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Gives each round's rates. The loads and the peer take turns, so that a noisy moment hits them alike. The first round only warms up. */
export async function measureRates(
  folder: string,
  databaseUrl: string | undefined,
  { rounds, seconds }: Effort,
): Promise<Rates[]> {
  const server = await startServer(folder, databaseUrl);
  try {
    const small = await Books.create(server.url, 'small', 10_000, 10);
    const large = await Books.create(server.url, 'large', 10_000_000, 1000);
    const samples: Rates[] = [];
    for (let round = 0; round <= rounds; round++) {
      samples.push({
        noop: await applyLoad(seconds, () => small.noop()),
        smallTree: await small.load(seconds),
        largeTree: await large.load(seconds),
        batched: await applyLoad(
          seconds,
          () => small.decideMany(BATCH_SIZE),
          () => small.awaitViews(),
        ).then((load) => ({ ...load, perSecond: load.perSecond * BATCH_SIZE })),
        peerPerSecond: round === 0 ? NaN : await peerRate(databaseUrl, seconds),
      });
    }
    return samples.slice(1);
  } finally {
    await server.stop();
  }
}

async function peerRate(databaseUrl: string | undefined, seconds: number): Promise<number> {
  const peer = databaseUrl ? ['emmett', CLIENTS, seconds, databaseUrl] : ['toolkit', 1, seconds];
  const { output, exited } = launch([process.execPath, 'bench/peers/measure.mjs', ...peer.map(String)]);
  if ((await exited) !== 0) throw new Error(`The peer failed: ${output.stderr}`);
  return Number(output.stdout);
}
