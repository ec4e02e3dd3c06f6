import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { Refusal } from '@docket/events';

const TIMEOUT_MS = 120_000;
const HEAP_MB = 1024;

/** Runs a script beside the gate's thread, and gives its one message. `tooLarge` is the refusal if it overruns. */
export async function inThread<Result>(
  script: string,
  workerData: unknown,
  tooLarge: string,
): Promise<Result> {
  const worker = new Worker(script, { workerData, resourceLimits: { maxOldGenerationSizeMb: HEAP_MB } });
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    return ((await once(worker, 'message', { signal })) as [Result])[0];
  } catch (error) {
    const hasOverrun = signal.aborted || (error as { code?: string }).code === 'ERR_WORKER_OUT_OF_MEMORY';
    throw hasOverrun ? new Refusal('TOO_LARGE', tooLarge) : error;
  } finally {
    await worker.terminate();
  }
}
