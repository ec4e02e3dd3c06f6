// Someone else's calls, one after another. They have a thread of their own, since making a load would delay them too.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import type { Target } from './load';

const WARM_UP_CALLS = 20;

interface Calls {
  agent: Target;
  call: object;
  /** Where it is sent, if not to `/v1/calls`. */
  path?: string;
  pauseMs: number;
}

/** Gives what `work` gave, and how long each call took meanwhile: NaN for one that was not approved. */
export async function besideCalls<T>(
  calls: Calls,
  work: () => Promise<T>,
): Promise<{ result: T; latenciesMs: number[] }> {
  const worker = new Worker(__filename, { workerData: calls });
  try {
    await once(worker, 'message');
    const result = await work();
    worker.postMessage('stop');
    const [latenciesMs] = (await once(worker, 'message')) as [number[]];
    return { result, latenciesMs };
  } finally {
    await worker.terminate();
  }
}

/** NaN unless the answer holds the word. */
export async function timed({ url, key }: Target, path: string, body: string, word: string): Promise<number> {
  const startedMs = performance.now();
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  const answer = await fetch(url + path, { method: 'POST', headers, body }).then(
    (response) => response.text(),
    () => '',
  );
  return answer.includes(word) ? Math.round(performance.now() - startedMs) : NaN;
}

async function keepCalling({ agent, call, path = '/v1/calls', pauseMs }: Calls): Promise<void> {
  const body = JSON.stringify(call);
  const send = (): Promise<number> => timed(agent, path, body, 'APPROVED');
  for (let count = 0; count < WARM_UP_CALLS; count++) await send();
  let isOver = false;
  parentPort?.once('message', () => (isOver = true)).postMessage('ready');
  const latenciesMs: number[] = [];
  do latenciesMs.push(await send());
  while (await sleep(pauseMs).then(() => !isOver));
  parentPort?.postMessage(latenciesMs);
}

if (!isMainThread) void keepCalling(workerData as Calls);
