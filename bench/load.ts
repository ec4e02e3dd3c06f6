import { Agent, request } from 'node:http';
import { ADMIN_KEY, spawnServer, type ServerProcess } from '../test/support/process';

export const CLIENTS = 32;

const agent = new Agent({ keepAlive: true, maxSockets: CLIENTS });

export interface Target {
  url: string;
  key: string;
}

export interface Load {
  perSecond: number;
  p50Ms: number;
  p99Ms: number;
}

/** With the default settings, but for the rate limit, which the loads would pass. */
export function startServer(
  folder: string,
  databaseUrl?: string,
  nodeFlags: string[] = [],
): Promise<ServerProcess> {
  const variables = { DOCKET_DATABASE_URL: databaseUrl, DOCKET_LIMIT_REQUESTS_PER_SECOND: '1000000' };
  return spawnServer(folder, variables, { wrapper: [process.execPath, ...nodeFlags] });
}

/** Throws on any error, so that a refusal is never counted as work done. */
export function post<Data>({ url, key }: Target, query: string, variables: object = {}): Promise<Data> {
  return new Promise((resolve, reject) => {
    const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
    request(`${url}/graphql`, { method: 'POST', agent, headers }, (response) => {
      let text = '';
      response.setEncoding('utf8').on('data', (chunk: string) => (text += chunk));
      response.on('end', () => {
        const { data, errors } = JSON.parse(text) as { data: Data; errors?: unknown };
        if (errors) reject(new Error(JSON.stringify(errors)));
        else resolve(data);
      });
    })
      .on('error', reject)
      .end(JSON.stringify({ query, variables }));
  });
}

/** Gives its admin. */
export async function createWorkspace(url: string, name: string): Promise<Target> {
  const { created } = await post<{ created: { key: string } }>(
    { url, key: ADMIN_KEY },
    `mutation { created: createWorkspace(name: "${name}") { key } }`,
  );
  return { url, key: created.key };
}

/** Gives the principals that it registered. */
export async function applyManifest(admin: Target, manifest: object): Promise<Target[]> {
  const { apply } = await post<{ apply: { keys: { key: string }[] } }>(
    admin,
    'mutation ($manifest: JSON!) { apply(manifest: $manifest, reason: "benchmark") { keys { key } } }',
    { manifest },
  );
  return apply.keys.map(({ key }) => ({ url: admin.url, key }));
}

/** A filtered search answers only once the views hold every event before it, and gives up after some seconds. */
export async function awaitViews(admin: Target): Promise<void> {
  try {
    await post(admin, '{ proposals(where: { status: DENIED }, first: 1) { nodes { id } } }');
  } catch (error) {
    if (!String(error).includes('events behind')) throw error;
    await awaitViews(admin);
  }
}

export async function ledgerSize(admin: Target): Promise<number> {
  return (await post<{ checkpoint: { size: number } }>(admin, '{ checkpoint { size } }')).checkpoint.size;
}

/** Each client sends its next request when the last is answered. `settle` is timed too. */
export async function applyLoad(
  seconds: number,
  send: () => Promise<unknown>,
  settle?: () => Promise<unknown>,
): Promise<Load> {
  const latenciesMs: number[] = [];
  const startedMs = performance.now();
  const client = async (): Promise<void> => {
    for (let sentMs = performance.now(); sentMs < startedMs + seconds * 1000; sentMs = performance.now()) {
      await send();
      latenciesMs.push(performance.now() - sentMs);
    }
  };
  await Promise.all(Array.from({ length: CLIENTS }, client));
  await settle?.();
  const perSecond = latenciesMs.length / ((performance.now() - startedMs) / 1000);
  return { perSecond, p50Ms: quantile(latenciesMs, 0.5), p99Ms: quantile(latenciesMs, 0.99) };
}

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))] ?? NaN;
}

export function median(values: number[]): number {
  return quantile(values, 0.5);
}

/** Each round is held against its own neighbour, so that a machine whose speed drifts does not move the ratio. */
export function medianRatio(rounds: number[], baselines: number[]): number {
  return median(rounds.map((value, round) => value / (baselines[round] ?? NaN)));
}

export function medianLoad(loads: Load[]): Load {
  const of = (field: keyof Load): number => median(loads.map((load) => load[field]));
  return { perSecond: of('perSecond'), p50Ms: of('p50Ms'), p99Ms: of('p99Ms') };
}

export async function metricOf(url: string, name: string): Promise<number> {
  const response = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${ADMIN_KEY}` } });
  const metrics = await response.text();
  const value = new RegExp(`^${name} (\\S+)`, 'm').exec(metrics)?.[1];
  if (value === undefined) throw new Error(`The server gave no ${name}: ${metrics.slice(0, 200)}`);
  return Number(value);
}

export async function residentMbOf(url: string): Promise<number> {
  return (await metricOf(url, 'process_resident_memory_bytes')) / 1e6;
}
