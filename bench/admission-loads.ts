import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { getIntrospectionQuery } from 'graphql';
import {
  ALIASED_INTROSPECTION,
  chunk,
  graphqlRequest,
  head,
  jsonHead,
  many,
  openSubscriptions,
  openWebSocket,
  RawClient,
  times,
} from '../test/support/raw-client';
import { applyManifest, createWorkspace, metricOf, post, type Target } from './load';

const MIB = 1024 * 1024;
const HOLD_MS = 4000;
const LARGE_ARGS = { text: 'x'.repeat(3_900_000) };
const PROPOSE = 'mutation ($input: ProposalInput!) { propose(input: $input) { id } }';
const PAGE = 'proposals(first: 500) { nodes { args } }';
const TREE = 'tree(name: "large") { value }';

export interface LoadedWorkspace {
  url: string;
  admin: Target;
  agents: [Target, Target];
  auditors: Target[];
  /** For what stays open until the halt has been timed. */
  atEnd: (close: () => void) => void;
}

/** Sets its scene, and gives a function that applies the load and says what its senders were told. */
export type AdmissionLoad = (workspace: LoadedWorkspace) => Promise<Apply> | Apply;
type Apply = () => Promise<string>;

export async function prepareWorkspace(
  url: string,
  atEnd: LoadedWorkspace['atEnd'],
): Promise<LoadedWorkspace> {
  const admin = await createWorkspace(url, 'loaded');
  const agents = await applyManifest(admin, {
    principals: ['a', 'b'].map((id) => ({ id, roles: ['AGENT'] })),
    grants: [
      ...['a', 'b'].map((to) => ({ to, access: ['CALL'], resource: 'tool:*' })),
      { to: 'a', access: ['READ', 'ADD'], resource: 'tree:*' },
    ],
    policy: { tiers: [{ name: 'slow', match: ['tool:slow'], review: 'always' }] },
  });
  const auditors = await applyManifest(admin, {
    principals: [1, 2, 3, 4, 5].map((n) => ({ id: `auditor${n}`, roles: ['AUDITOR'] })),
  });
  return { url, admin, agents: agents as [Target, Target], auditors, atEnd };
}

export const ADMISSION_LOADS: Record<string, AdmissionLoad> = {
  none: () => () => sleep(HOLD_MS, 'nothing was sent'),
  aliasedIntrospection:
    ({ url }) =>
    () =>
      tally(50, () => ask({ url }, ALIASED_INTROSPECTION)),
  standardIntrospection:
    ({ url }) =>
    () =>
      tally(300, () => ask({ url }, getIntrospectionQuery())),
  distinctDocuments:
    ({ admin }) =>
    () =>
      tally(200, (n) => ask(admin, `{ me { id } } # ${n}\n${'#\n'.repeat(100_000)}`), 4),
  aliasedArgs:
    ({ agents: [agent] }) =>
    () => {
      const query = `mutation ($input: ProposalInput!) { propose(input: $input) { ${times(99, (n) => `a${n}: args`)} } }`;
      return tally(3, () => ask(agent, query, { input: { tool: 'x', args: LARGE_ARGS } }));
    },
  async largeTrees(workspace) {
    await growTree(workspace);
    const ofThree = `{ ${times(3, (n) => `a${n}: ${TREE}`)} }`;
    return () => tally(10, (n) => ask(workspace.admin, n % 5 === 0 ? ofThree : `{ ${TREE} }`));
  },
  async treesOfEmptyObjects({ admin, agents: [agent] }) {
    const create = 'mutation ($value: JSON!) { createTree(name: "large", value: $value) { version } }';
    await post(admin, create, { value: [Array(250_000).fill({})] });
    await post(agent, PROPOSE, {
      input: { tree: 'large', patch: Array(3).fill({ op: 'copy', from: '/0', path: '/-' }) },
    });
    return () => tally(6, () => ask(admin, `{ ${TREE} }`));
  },
  async fullPages(workspace) {
    await recordLargeCalls(workspace);
    const ofThree = `{ ${times(3, (n) => `a${n}: ${PAGE}`)} }`;
    return () => tally(10, (n) => ask(workspace.admin, n % 5 === 0 ? ofThree : `{ ${PAGE} }`));
  },
  async revokedHeaders(workspace) {
    const { admin, agents } = workspace;
    for (const id of ['a', 'b'])
      await post(admin, `mutation { revoke(principal: "${id}", reason: "benchmark") { to } }`);
    return () => stall(workspace, 16, (n) => jsonHead('/graphql', agents[n % 2]?.key ?? null, 4 * MIB));
  },
  absentBodies: (workspace) => () =>
    stall(workspace, 32, () => jsonHead('/graphql', workspace.admin.key, 4 * MIB)),
  unfinishedChunks: (workspace) => () =>
    stall(workspace, 150, (n) => jsonHead('/graphql', null) + chunk(' '.repeat(n % 2 ? 3 * MIB : 16_000))),
  async unreadAnswers(workspace) {
    await recordLargeCalls(workspace);
    return () => stall(workspace, 10, () => graphqlRequest(workspace.admin.key, `{ ${PAGE} }`));
  },
  async stalledDownloads(workspace) {
    await recordLargeCalls(workspace);
    const readers = [workspace.admin, ...workspace.auditors];
    const paths = ['/evidence', '/exports/proposals.jsonl'];
    return () => stall(workspace, 40, (n) => head('GET', paths[n % 2] ?? '', readers[n % 5]?.key ?? null));
  },
  async unreadSubscriptions(workspace) {
    const { url, admin, atEnd } = workspace;
    await recordLargeCalls(workspace);
    return async () => {
      const query = 'subscription { events(after: 0) { content } }';
      for (const socket of await many(100, () => openSubscriptions(url, admin.key, query, 1))) {
        socket.pause();
        atEnd(() => socket.terminate());
      }
      return sleep(HOLD_MS, 'none was read');
    };
  },
  muteSockets:
    ({ url, atEnd }) =>
    () =>
      tally(
        3000,
        async () => {
          const socket = await openWebSocket(url);
          atEnd(() => socket.terminate());
          return 'opened';
        },
        20,
      ),
  idleConnections: (workspace) => () =>
    stall(workspace, 8000, (n) => (n % 2 ? '' : `GET /${'x'.repeat(15_000)}`)),
  async longPolls(workspace) {
    const { admin, agents } = workspace;
    const { propose } = await post<{ propose: { id: string } }>(agents[0], PROPOSE, {
      input: { tool: 'slow' },
    });
    const poll = `{ proposal(id: "${propose.id}", waitMs: 60000) { status } }`;
    return () => stall(workspace, 5000, () => graphqlRequest(admin.key, poll));
  },
  pipelining: (workspace) => () =>
    stall(workspace, 20, () => graphqlRequest(workspace.admin.key, '{ me { id } }').repeat(5000)),
  strayBrace:
    ({ agents: [agent] }) =>
    () => {
      const body = `${JSON.stringify({ query: '', variables: { rows: Array(250_000).fill({ id: 123456 }) } })}}`;
      return tally(20, () => send(agent, body), 4);
    },
  /** Gives the server's processor time for a decision, over that with no subscription. */
  unconcernedSubscriptions: (workspace) => () => costOfSubscriptions(workspace, '{ types: ["KeyRotated"] }'),
  concernedSubscriptions: (workspace) => () =>
    costOfSubscriptions(workspace, '{ types: ["ProposalDecided"] }', 200),
};

async function recordLargeCalls({ agents: [agent] }: LoadedWorkspace): Promise<void> {
  for (let count = 0; count < 6; count++)
    await post(agent, PROPOSE, { input: { tool: 'x', args: LARGE_ARGS } });
}

/** Of records, to 16 MB. */
async function growTree({ admin, agents: [agent] }: LoadedWorkspace): Promise<void> {
  const part = Array.from({ length: 20_000 }, (_, id) => ({ id, text: 'x'.repeat(178) }));
  await post(admin, 'mutation { createTree(name: "large", value: []) { version } }');
  for (let count = 0; count < 4; count++)
    await post(agent, PROPOSE, { input: { tree: 'large', patch: [{ op: 'add', path: '/-', value: part }] } });
}

async function costOfSubscriptions(
  workspace: LoadedWorkspace,
  where: string,
  decisions = 8000,
): Promise<string> {
  const { url, agents, auditors } = workspace;
  let items = 0;
  const cost = async (itemsEach: number): Promise<number> => {
    const startedAt = await metricOf(url, 'process_cpu_seconds_total');
    await tally(decisions, () => post(agents[0], PROPOSE, { input: { tool: 'x' } }).then(() => ''), 8);
    for (let waits = 0; items < itemsEach * decisions && waits < 600; waits++) await sleep(100);
    return (await metricOf(url, 'process_cpu_seconds_total')) - startedAt;
  };
  await cost(0);
  const before = await cost(0);
  const closers: (() => void)[] = [];
  for (const { key } of auditors) {
    const socket = await openSubscriptions(
      url,
      key,
      `subscription { events(where: ${where}) { position } }`,
      100,
    );
    socket.on('message', () => items++);
    closers.push(() => socket.terminate());
  }
  await sleep(HOLD_MS / 2);
  const beside = await cost(where.includes('Proposal') ? 500 : 0);
  for (const close of closers) close();
  await sleep(HOLD_MS / 2);
  const alone = (before + (await cost(0))) / 2;
  const each =
    items > 0 ? `; ${Math.round(((beside - alone) / items) * 1e6)} µs for each of ${items} items` : '';
  return `${(beside / alone).toFixed(2)} times the processor time${each}`;
}

/** Sends each text on a connection of its own, and reads only the start of what comes back. */
async function stall(
  { url, atEnd }: LoadedWorkspace,
  count: number,
  textOf: (n: number) => string,
): Promise<string> {
  const clients: RawClient[] = [];
  for (let n = 0; n < count; n++) {
    const client = await RawClient.send(url, textOf(n));
    clients.push(client);
    atEnd(() => client.close());
  }
  await sleep(HOLD_MS);
  for (const { socket } of clients) socket.read(0);
  await sleep(200);
  return counted(
    clients.map(({ socket, isClosed }) => {
      const start = socket.read(12) as Buffer | null;
      return start?.toString().slice(9) ?? (isClosed ? 'closed' : 'waiting');
    }),
  );
}

async function tally(count: number, one: (n: number) => Promise<string>, atOnce = count): Promise<string> {
  const outcomes: string[] = [];
  let next = 0;
  await many(atOnce, async () => {
    while (next < count) outcomes.push(await one(next++).catch(() => 'cut off'));
  });
  return counted(outcomes);
}

function counted(outcomes: string[]): string {
  return [...new Set(outcomes)]
    .map((each) => `${outcomes.filter((one) => one === each).length} ${each}`)
    .join(', ');
}

function ask(target: { url: string; key?: string }, query: string, variables?: object): Promise<string> {
  return send(target, JSON.stringify({ query, variables }));
}

/** Gives the code of the refusal, or the size of the answer, which it does not keep. */
function send({ url, key }: { url: string; key?: string }, body: string): Promise<string> {
  const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) };
  return new Promise((resolve, reject) => {
    request(`${url}/graphql`, { method: 'POST', headers }, (response) => {
      let [bytes, code]: [number, string?] = [0];
      response.on('error', reject).on('data', (part: Buffer) => {
        bytes += part.length;
        code ??= /"extensions":{"code":"(\w+)"/.exec(part.toString('latin1'))?.[1];
      });
      response.on('end', () => resolve(code ?? `answered with ${(bytes / 1e6).toFixed(1)} MB`));
    })
      .on('error', reject)
      .end(body);
  });
}
