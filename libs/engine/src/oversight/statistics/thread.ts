// The whole of a worker thread: it works out one statistic, and ends.
import { parentPort, workerData } from 'node:worker_threads';
import * as stats from '@docket/stats';

const { name, args } = workerData as { name: keyof typeof stats; args: unknown[] };
parentPort?.postMessage((stats[name] as (...args: unknown[]) => unknown)(...args));
