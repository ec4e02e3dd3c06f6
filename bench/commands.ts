// What `shell` adds to a decision, on real command lines. It goes by the server's processor time, in all its threads.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { realCalls, type RealCall } from '../test/support/real-calls';
import {
  applyManifest,
  awaitViews,
  CLIENTS,
  createWorkspace,
  metricOf,
  post,
  startServer,
  type Target,
} from './load';

const ARCHIVE = resolve(
  process.env.DOCKET_TEST_SHARED || '../shared',
  'data/terminal-bench/trajectories.tar.gz',
);
const BATCH_SIZE = 100;

const denying = (when: string): object => ({
  grants: [
    { to: 'coder', access: ['CALL'], resource: 'tool:*' },
    { to: 'coder', effect: 'DENY', access: ['CALL'], resource: 'tool:Bash', when },
  ],
});

const RULES = {
  plain: denying('args.command.contains("rm -rf")'),
  shell: denying('shell(args.command).runs("rm").exists(c, "--recursive" in c.flags)'),
  pack: { packs: [{ use: 'coding-agent', to: 'coder' }] },
};

/** Microseconds for each call, round by round. */
export type Costs = Record<keyof typeof RULES, number[]>;

export function requireRealCalls(): void {
  if (!existsSync(ARCHIVE)) throw new Error(`The part commands needs ${ARCHIVE}.`);
}

/** The rules take turns, and each round decides another share of the calls. One more comes first, and only warms up. */
export async function measureCommands(
  folder: string,
  rounds: number,
): Promise<Record<'single' | 'batched', Costs>> {
  const calls = realCalls(ARCHIVE, folder);
  const server = await startServer(join(folder, 'data'));
  const cpuSeconds = (): Promise<number> => metricOf(server.url, 'process_cpu_seconds_total');
  try {
    const workspaces = [];
    for (const [name, rules] of Object.entries(RULES) as [keyof Costs, object][]) {
      const admin = await createWorkspace(server.url, name);
      const [agent] = (await applyManifest(admin, {
        principals: [{ id: 'coder', roles: ['AGENT'] }],
        ...rules,
      })) as [Target];
      workspaces.push({ name, admin, agent });
    }
    const costs = {
      single: { plain: [], shell: [], pack: [] } as Costs,
      batched: { plain: [], shell: [], pack: [] } as Costs,
    };
    for (let round = 0; round <= rounds; round++) {
      const share = calls.filter((_, index) => index % rounds === round % rounds);
      for (const [manner, send] of [
        ['single', sendEach],
        ['batched', sendBatches],
      ] as const) {
        for (const { name, admin, agent } of workspaces) {
          const before = await cpuSeconds();
          await send(agent, share);
          await awaitViews(admin);
          if (round > 0) costs[manner][name].push((((await cpuSeconds()) - before) * 1e6) / share.length);
        }
      }
    }
    return costs;
  } finally {
    await server.stop();
  }
}

async function sendEach({ url, key }: Target, calls: RealCall[]): Promise<void> {
  const waiting = calls.values();
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  const client = async (): Promise<void> => {
    for (const call of waiting) {
      const response = await fetch(`${url}/v1/calls`, {
        method: 'POST',
        headers,
        body: JSON.stringify(call),
      });
      const answer = await response.text();
      if (!response.ok) throw new Error(answer);
    }
  };
  await Promise.all(Array.from({ length: CLIENTS }, client));
}

async function sendBatches(agent: Target, calls: RealCall[]): Promise<void> {
  for (let start = 0; start < calls.length; start += BATCH_SIZE) {
    const { proposeMany } = await post<{ proposeMany: { proposal: object | null }[] }>(
      agent,
      'mutation ($inputs: [ProposalInput!]!) { proposeMany(inputs: $inputs) { proposal { status } } }',
      { inputs: calls.slice(start, start + BATCH_SIZE) },
    );
    if (proposeMany.some(({ proposal }) => !proposal))
      throw new Error('A call was refused, and not decided.');
  }
}
