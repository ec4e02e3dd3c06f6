// How long other calls wait while 10,000 patches to a tree of 10 MB are undone.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createDatabase } from '../test/support/postgres';
import { PAYER } from './calls';
import {
  applyManifest,
  awaitViews,
  createWorkspace,
  post,
  residentMbOf,
  startServer,
  type Target,
} from './load';
import { besideCalls } from './neighbour';

const PATCHES = 10_000;
const RECORDS_AT_ONCE = 1000;
const BATCH_SIZE = 500;
/** Long enough for a snapshot that is due to be written. */
const SETTLE_MS = 1500;

const PROPOSE = 'mutation ($input: ProposalInput!) { propose(input: $input) { status } }';
const PROPOSE_MANY =
  'mutation ($inputs: [ProposalInput!]!) { proposeMany(inputs: $inputs) { proposal { status } } }';
const REVERT = `mutation { revert: revertPatches(tree: "work", agent: "bad", since: "2020-01-01T00:00:00Z", reason: "benchmark") {
  reverted conflictCount } }`;

const MANIFEST = {
  principals: ['bad', 'good'].map((id) => ({ id, roles: ['AGENT'], groups: ['workers'] })),
  trees: { work: { tasks: {}, log: [] } },
  grants: [{ to: 'group:workers', access: ['ADD', 'REPLACE', 'REMOVE'], resource: 'tree:work' }],
  policy: {
    trees: {
      work: {
        schemas: {
          '/tasks/*': { type: 'object', required: ['state'], properties: { state: { type: 'string' } } },
        },
        invariants: [
          { name: 'locked-stays', at: '/tasks/*', expr: 'before == null || before.state != "locked"' },
        ],
      },
    },
  },
};

interface Damage {
  /** The operation of each bad patch. */
  bad: (index: number) => object;
  /** Where the other agent keeps adding, if not at the end of the log. */
  goodPath?: string;
}

const addJunk = (index: number): object => ({ op: 'add', path: '/log/-', value: `junk ${index}` });

const DAMAGE: Record<string, Damage> = {
  fields: { bad: (index) => ({ op: 'replace', path: `/tasks/t${index}/state`, value: 'junk' }) },
  elements: { bad: addJunk },
  shifting: { bad: addJunk, goodPath: '/log/0' },
  records: { bad: (index) => ({ op: 'remove', path: `/tasks/t${index}` }) },
};

export interface UndoFigures {
  seconds: number;
  /** The slowest of the patches that another agent made to the same tree meanwhile, one after another. */
  sameTreeMs: number;
  /** The same for another workspace's calls. */
  otherWorkspaceMs: number;
  residentMb: number;
}

/** Each has a new server, so the code that undoes is as cold as it would be on a bad day. */
export async function measureUndo(
  folder: string,
  postgresUrl: string | undefined,
): Promise<Record<string, UndoFigures>> {
  const wanted = process.env.DOCKET_BENCH_LOADS?.split(',');
  const figures: Record<string, UndoFigures> = {};
  for (const [name, damage] of Object.entries(DAMAGE)) {
    if (wanted && !wanted.includes(name)) continue;
    const databaseUrl = postgresUrl && (await createDatabase(postgresUrl));
    const server = await startServer(mkdtempSync(join(folder, 'data-')), databaseUrl);
    figures[name] = await measureOne(server.url, damage).finally(() => server.stop());
  }
  return figures;
}

async function measureOne(url: string, damage: Damage): Promise<UndoFigures> {
  const [other] = (await applyManifest(await createWorkspace(url, 'other'), PAYER)) as [Target];
  const admin = await createWorkspace(url, 'team');
  const [bad, good] = (await applyManifest(admin, MANIFEST)) as [Target, Target];
  const record = (index: number): object => ({
    op: 'add',
    path: `/tasks/t${index}`,
    value: { state: 'open', note: `${index} `.padEnd(960, 'x') },
  });
  const entry = { op: 'add', path: damage.goodPath ?? '/log/-', value: 'mine' };
  for (let start = 0; start < PATCHES; start += RECORDS_AT_ONCE)
    await proposeAll(good, [Array.from({ length: RECORDS_AT_ONCE }, (_, index) => record(start + index))]);
  for (let start = 0; start < PATCHES; start += BATCH_SIZE) {
    await proposeAll(
      bad,
      Array.from({ length: BATCH_SIZE }, (_, index) => [damage.bad(start + index)]),
    );
    await proposeAll(good, [[entry]]);
  }
  await awaitViews(admin);
  await sleep(SETTLE_MS);

  const revert = async (): Promise<number> => {
    const startedMs = performance.now();
    const { revert } = await post<{ revert: { reverted: string[]; conflictCount: number } }>(admin, REVERT);
    if (revert.reverted.length !== PATCHES || revert.conflictCount > 0)
      throw new Error('Not all was undone.');
    const seconds = (performance.now() - startedMs) / 1000;
    await sleep(SETTLE_MS);
    return seconds;
  };
  const patch = { query: PROPOSE, variables: { input: { tree: 'work', patch: [entry] } } };
  const call = { tool: 'pay', args: { amount: 1 } };
  const elsewhere = await besideCalls({ agent: other, call, pauseMs: 10 }, () =>
    besideCalls({ agent: good, call: patch, path: '/graphql', pauseMs: 5 }, revert),
  );
  return {
    seconds: elsewhere.result.result,
    sameTreeMs: Math.max(...elsewhere.result.latenciesMs),
    otherWorkspaceMs: Math.max(...elsewhere.latenciesMs),
    residentMb: await residentMbOf(url),
  };
}

async function proposeAll(agent: Target, patches: object[][]): Promise<void> {
  const inputs = patches.map((patch) => ({ tree: 'work', patch }));
  const { proposeMany } = await post<{ proposeMany: { proposal: { status: string } }[] }>(
    agent,
    PROPOSE_MANY,
    { inputs },
  );
  if (proposeMany.some(({ proposal }) => proposal.status !== 'APPROVED'))
    throw new Error('A patch was not approved.');
}
