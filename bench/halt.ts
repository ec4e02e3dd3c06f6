import { setTimeout as sleep } from 'node:timers/promises';
import { Books, POLICY } from './books';
import { applyLoad, applyManifest, startServer, quantile, type Target } from './load';

const REPLAYED_EVENTS = 20_000;
const MEAN_PAUSE_MS = 150;

const BY_ORDER = 'mutation { halt(reason: "benchmark") { position } }';
const BY_FINDING =
  'mutation { reportFinding(input: { kind: "benchmark", severity: CRITICAL, description: "benchmark" }) { position } }';

export interface HaltTimes {
  /** Of approved decisions under full load, with no replay and no halt. */
  decisionP99Ms: number;
  /** The same, beside the replay and between the halts. */
  decisionBesideReplayP99Ms: number;
  halts: number;
  haltP50Ms: number;
  haltP99Ms: number;
  haltMaxMs: number;
}

/** Under full load and beside a replay that never rests, an operator and an observer take turns to halt. */
export async function measureHalt(
  folder: string,
  databaseUrl: string | undefined,
  rounds: number,
  seconds: number,
): Promise<HaltTimes> {
  const server = await startServer(folder, databaseUrl);
  try {
    const books = await Books.create(server.url, 'halting', 10_000, 10);
    const observer = await addObserver(books.admin);
    await books.growTo(REPLAYED_EVENTS + 1);
    await applyLoad(1, () => books.decide());

    const [plainMs, besideMs, haltsMs]: [number[], number[], number[]] = [[], [], []];
    for (let round = 0; round < rounds; round++) {
      await applyLoad(seconds, () => timed(plainMs, () => books.decide()));
      const endMs = performance.now() + seconds * 1000;
      const isLoaded = (): boolean => performance.now() < endMs;
      await Promise.all([
        applyLoad(seconds, () => timed(besideMs, () => books.decide()).catch(unlessDenied)),
        keepReplaying(books.admin, isLoaded),
        keepHalting(books.admin, observer, haltsMs, isLoaded),
      ]);
    }
    return {
      decisionP99Ms: quantile(plainMs, 0.99),
      decisionBesideReplayP99Ms: quantile(besideMs, 0.99),
      halts: haltsMs.length,
      haltP50Ms: quantile(haltsMs, 0.5),
      haltP99Ms: quantile(haltsMs, 0.99),
      haltMaxMs: quantile(haltsMs, 1),
    };
  } finally {
    await server.stop();
  }
}

async function addObserver(admin: Target): Promise<Target> {
  const manifest = {
    principals: [{ id: 'watchdog', roles: ['OBSERVER'] }],
    policy: { ...POLICY, observer: { findings: { critical: 'HALT' } } },
  };
  return (await applyManifest(admin, manifest))[0] as Target;
}

async function keepReplaying(admin: Target, isLoaded: () => boolean): Promise<void> {
  while (isLoaded()) await postApart(admin, `{ replay(to: { position: ${REPLAYED_EVENTS} }) { decisions } }`);
}

async function keepHalting(
  admin: Target,
  observer: Target,
  haltsMs: number[],
  isLoaded: () => boolean,
): Promise<void> {
  // At random moments, so that a halt does not keep step with the batches.
  while (await sleep((0.5 + Math.random()) * MEAN_PAUSE_MS).then(isLoaded)) {
    const isOrdered = haltsMs.length % 2 === 0;
    await timed(haltsMs, () => (isOrdered ? postApart(admin, BY_ORDER) : postApart(observer, BY_FINDING)));
    // It is refused unless the workspace really halted.
    await postApart(admin, 'mutation { liftHalt(reason: "benchmark") { position } }');
  }
}

/** On a connection of its own: `post` would wait for one of those that the load keeps busy. */
async function postApart({ url, key }: Target, query: string): Promise<void> {
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  const response = await fetch(`${url}/graphql`, {
    method: 'POST',
    headers,
    body: JSON.stringify({ query }),
  });
  const { errors } = (await response.json()) as { errors?: unknown };
  if (errors) throw new Error(JSON.stringify(errors));
}

async function timed(latenciesMs: number[], work: () => Promise<unknown>): Promise<void> {
  const startedMs = performance.now();
  await work();
  latenciesMs.push(performance.now() - startedMs);
}

/** What is proposed during a halt is denied, and is left out of the figures. */
function unlessDenied(error: unknown): void {
  if (!(error instanceof Error && error.message.includes('was not approved'))) throw error;
}
