// What one workspace's size costs the others, and requests that do not touch it. The heap is capped at 256 MB.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient } from 'graphql-ws';
import WebSocket from 'ws';
import { createDatabase } from '../test/support/postgres';
import { PAYER } from './calls';
import type { Effort } from './gate';
import {
  applyManifest,
  awaitViews,
  createWorkspace,
  ledgerSize,
  median,
  medianRatio,
  metricOf,
  post,
  quantile,
  residentMbOf,
  startServer,
  type Target,
} from './load';
import { besideCalls } from './neighbour';

const NODE_FLAGS = ['--max-old-space-size=256'];
const GRANTS = 20_000;
const TREES = 60;
const ROWS_PER_MB = 10_000;
const WILDCARD_GRANTS = 10_000;
const SUBSCRIBERS = 5;
const SUBSCRIPTIONS_EACH = 100;
const IDLE_WORKSPACES = 200;
const WARM_UP_READINGS = 20;
const BATCH_SIZE = 100;
/** Long enough for a snapshot that is due to be written. */
const SETTLE_MS = 2000;

const PROPOSE_MANY =
  'mutation ($inputs: [ProposalInput!]!) { proposeMany(inputs: $inputs) { proposal { status } } }';

interface Stall {
  seconds: number;
  /** The slowest of the calls that another workspace made meanwhile, one after another. */
  longestCallMs: number;
}

interface PastRead {
  ms: number;
  /** Of the server's processor time. */
  workMs: number;
  residentMbBefore: number;
  residentMbAfter: number;
}

export interface SizeFigures {
  /** Nothing else is going on. */
  quiet: Stall;
  apply: Stall;
  trees: Stall;
  pastRead: PastRead;
  /** The server's processor time for a decision, against the same with none. */
  wildcardGrantsToNone: number;
  subscriptionsToNone: number;
  /** Of the server's process, and so without PostgreSQL's own. */
  idleCoreShare: number;
}

/** Each load has a server of its own, so that none pays for what another left behind. */
export async function measureSize(
  folder: string,
  postgresUrl: string | undefined,
  effort: Effort,
): Promise<SizeFigures> {
  const onNewServer = async <T>(measure: (url: string) => Promise<T>): Promise<T> => {
    const databaseUrl = postgresUrl && (await createDatabase(postgresUrl));
    const server = await startServer(mkdtempSync(join(folder, 'data-')), databaseUrl, NODE_FLAGS);
    return measure(server.url).finally(() => server.stop());
  };
  return {
    ...(await onNewServer(measureApply)),
    ...(await onNewServer((url) => measureTrees(url, effort.rounds))),
    wildcardGrantsToNone: await onNewServer((url) => measureWildcards(url, effort)),
    subscriptionsToNone: await onNewServer((url) => measureSubscriptions(url, effort)),
    idleCoreShare: await onNewServer((url) => measureIdle(url, effort.rounds * effort.seconds)),
  };
}

async function measureApply(url: string): Promise<Pick<SizeFigures, 'quiet' | 'apply'>> {
  const [other, admin] = [await newPayer(url, 'other'), await createWorkspace(url, 'large')];
  const grants = Array.from({ length: GRANTS }, (_, index) => ({
    ...PAYER.grants[0],
    resource: `tool:pay${index}`,
  }));
  // The first only warms up.
  await stallDuring(other, () => Promise.resolve());
  return {
    quiet: await stallDuring(other, () => Promise.resolve()),
    apply: await stallDuring(other, () => applyManifest(admin, { ...PAYER, grants })),
  };
}

async function measureTrees(url: string, rounds: number): Promise<Pick<SizeFigures, 'trees' | 'pastRead'>> {
  const [other, admin] = [await newPayer(url, 'other'), await createWorkspace(url, 'large')];
  const rows = Array.from({ length: ROWS_PER_MB }, (_, id) => ({ id, note: `${id} `.padEnd(79, 'x') }));
  const create =
    'mutation ($name: ID!, $value: JSON!) { createTree(name: $name, value: $value) { version } }';
  await stallDuring(other, () => Promise.resolve());
  const trees = await stallDuring(other, async () => {
    for (let index = 0; index < TREES; index++)
      await post(admin, create, { name: `t${index}`, value: { n: 0, rows } });
  });

  const [editor] = (await applyManifest(admin, {
    principals: [{ id: 'editor', roles: ['AGENT'] }],
    grants: [{ to: 'editor', access: ['REPLACE'], resource: 'tree:*/n' }],
  })) as [Target];
  const position = (await ledgerSize(admin)) - 1;
  const reads: PastRead[] = [];
  for (let round = 0; round < rounds; round++) {
    // A tree that has not changed since would need no past state.
    const name = `t${(7 * round) % TREES}`;
    await decide(editor, [{ tree: name, patch: [{ op: 'replace', path: '/n', value: round + 1 }] }]);
    const [residentMbBefore, workedMs] = [await residentMbOf(url), await workMsOf(url)];
    const startedMs = performance.now();
    const { tree } = await post<{ tree: { value: number } }>(
      admin,
      `{ tree(name: "${name}", path: "/n", at: { position: ${position} }) { value } }`,
    );
    if (tree.value !== 0) throw new Error('The read of the past gave the wrong value.');
    const [ms, workMs] = [performance.now() - startedMs, (await workMsOf(url)) - workedMs];
    reads.push({ ms, workMs, residentMbBefore, residentMbAfter: await residentMbOf(url) });
  }
  const all = (figure: keyof PastRead): number[] => reads.map((read) => read[figure]);
  const pastRead = {
    ms: median(all('ms')),
    workMs: median(all('workMs')),
    residentMbBefore: all('residentMbBefore')[0] ?? NaN,
    residentMbAfter: Math.max(...all('residentMbAfter')),
  };
  return { trees, pastRead };
}

async function measureWildcards(url: string, effort: Effort): Promise<number> {
  const grants = Array.from({ length: WILDCARD_GRANTS }, (_, index) => ({
    to: 'payer',
    access: ['CALL'],
    resource: `tool:mcp__*_${index}_*`,
  }));
  const tool = 'mcp__bank_main_pay';
  const own = { ...PAYER.grants[0], resource: `tool:${tool}` };
  const [plain, loaded] = [
    await newPayer(url, 'plain', [own]),
    await newPayer(url, 'loaded', [own, ...grants]),
  ];
  return costRatio(loaded, plain, tool, effort);
}

/** They wait for an event that never comes, so none of the cost is that of sending one. */
async function measureSubscriptions(url: string, effort: Effort): Promise<number> {
  const [plain, loaded] = [await newPayer(url, 'plain'), await newPayer(url, 'loaded')];
  const principals = Array.from({ length: SUBSCRIBERS }, (_, index) => ({
    id: `auditor${index}`,
    roles: ['AUDITOR'],
  }));
  const endings: unknown[] = [];
  const clients = (await applyManifest(loaded.admin, { principals })).map(({ key }) => {
    const client = createClient({
      url: `${url.replace('http', 'ws')}/graphql`,
      webSocketImpl: WebSocket,
      connectionParams: { Authorization: `Bearer ${key}` },
      retryAttempts: 0,
    });
    const query = 'subscription { events(where: { types: ["IncidentOpened"] }) { position } }';
    const end = (cause?: unknown): void => void endings.push(cause ?? 'complete');
    for (let count = 0; count < SUBSCRIPTIONS_EACH; count++)
      client.subscribe({ query }, { next: end, error: end, complete: end });
    return client;
  });
  try {
    await sleep(SETTLE_MS);
    const ratio = await costRatio(loaded, plain, 'pay', effort);
    if (endings.length > 0) throw new Error(`A subscription ended: ${JSON.stringify(endings[0])}`);
    return ratio;
  } finally {
    for (const client of clients) await client.dispose();
  }
}

async function measureIdle(url: string, seconds: number): Promise<number> {
  for (let index = 0; index < IDLE_WORKSPACES; index++) await createWorkspace(url, `idle-${index}`);
  // Otherwise compiling the code of the readings would be taken for the cost of idling.
  for (let count = 0; count < WARM_UP_READINGS; count++) await workMsOf(url);
  await sleep(5 * SETTLE_MS);
  // Answering for 200 workspaces' metrics is work too, which two readings in a row show.
  const [first, second] = [await workMsOf(url), await workMsOf(url)];
  await sleep(seconds * 1000);
  return Math.max(0, (await workMsOf(url)) - second - (second - first)) / (seconds * 1000);
}

type Payer = Target & { admin: Target };

async function newPayer(url: string, workspace: string, grants: object[] = PAYER.grants): Promise<Payer> {
  const admin = await createWorkspace(url, workspace);
  return { ...((await applyManifest(admin, { ...PAYER, grants }))[0] as Target), admin };
}

async function decide(agent: Target, inputs: object[]): Promise<void> {
  const { proposeMany } = await post<{ proposeMany: { proposal?: { status: string } }[] }>(
    agent,
    PROPOSE_MANY,
    { inputs },
  );
  if (proposeMany.some(({ proposal }) => proposal?.status !== 'APPROVED'))
    throw new Error('A proposal of the benchmark was not approved.');
}

/** It goes on watching afterwards, while views and snapshots follow. */
async function stallDuring(other: Target, work: () => Promise<unknown>): Promise<Stall> {
  const calls = { agent: other, call: { tool: 'pay', args: { amount: 1 } }, pauseMs: 1 };
  const { result: seconds, latenciesMs } = await besideCalls(calls, async () => {
    const startedMs = performance.now();
    await work();
    return sleep(SETTLE_MS, (performance.now() - startedMs) / 1000);
  });
  if (latenciesMs.includes(NaN)) throw new Error("Another workspace's call was not approved.");
  return { seconds, longestCallMs: quantile(latenciesMs, 1) };
}

/** The two take turns, in batches, where the cost of a request hides the least. The first round only warms up. */
async function costRatio(
  loaded: Payer,
  plain: Payer,
  tool: string,
  { rounds, seconds }: Effort,
): Promise<number> {
  const inputs = Array.from({ length: BATCH_SIZE }, (_, amount) => ({ tool, args: { amount } }));
  const costOf = async (payer: Payer): Promise<number> => {
    const [workedMs, endMs] = [await workMsOf(payer.url), performance.now() + seconds * 500];
    let batches = 0;
    for (; performance.now() < endMs; batches++) await decide(payer, inputs);
    await awaitViews(payer.admin);
    return ((await workMsOf(payer.url)) - workedMs) / batches;
  };
  const [costs, baselines]: [number[], number[]] = [[], []];
  for (let round = 0; round <= rounds; round++) {
    baselines.push(await costOf(plain));
    costs.push(await costOf(loaded));
  }
  return medianRatio(costs.slice(1), baselines.slice(1));
}

async function workMsOf(url: string): Promise<number> {
  return 1000 * (await metricOf(url, 'process_cpu_seconds_total'));
}
