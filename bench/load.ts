import { Agent, request } from 'node:http';
import { ADMIN_KEY } from '../test/support/process';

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

export function medianLoad(loads: Load[]): Load {
  const median = (field: keyof Load): number =>
    quantile(
      loads.map((load) => load[field]),
      0.5,
    );
  return { perSecond: median('perSecond'), p50Ms: median('p50Ms'), p99Ms: median('p99Ms') };
}

export async function residentMbOf(url: string): Promise<number> {
  const response = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${ADMIN_KEY}` } });
  const metrics = await response.text();
  if (!response.ok) throw new Error(metrics);
  return Number(/^process_resident_memory_bytes (\d+)/m.exec(metrics)?.[1]) / 1e6;
}
