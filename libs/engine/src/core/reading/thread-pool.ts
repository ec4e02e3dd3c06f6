import { join } from 'node:path';
import pLimit from 'p-limit';
import { Piscina } from 'piscina';
import { Refusal } from '@docket/events';
import type { Tasks } from './thread-tasks';

/** More threads than one workspace's reads and the drawing of reports can take together. */
const LIMITS = { threads: 4, waiting: 16, timeoutMs: 120_000, heapMb: 1024 };

/** Runs work that takes seconds of a core beside the gate's thread. It keeps no thread while idle. */
export class ThreadPool {
  private readonly piscina: Piscina;
  /** Piscina's own queue neither counts a task that has a deadline, nor moves on after one has overrun. */
  private readonly queue: pLimit.Limit;

  constructor(private readonly limits: typeof LIMITS = LIMITS) {
    this.queue = pLimit(limits.threads);
    this.piscina = new Piscina({
      filename: join(__dirname, 'thread-tasks.js'),
      minThreads: 0,
      maxThreads: limits.threads,
      idleTimeout: 0,
      resourceLimits: { maxOldGenerationSizeMb: limits.heapMb },
    });
    // A thread that fails with no task in hand is replaced when one is needed.
    this.piscina.on('error', () => undefined);
  }

  /** `tooLarge` is the refusal if the task overruns its time or its heap. */
  async run<Name extends keyof Tasks>(
    name: Name,
    args: Parameters<Tasks[Name]>,
    tooLarge: string,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const { threads, waiting } = this.limits;
    if (this.queue.activeCount + this.queue.pendingCount >= threads + waiting)
      throw new Refusal(
        'RATE_LIMITED',
        `${waiting} long computations are waiting for a thread. Try again shortly.`,
      );
    try {
      const result: unknown = await this.queue(() =>
        this.piscina.run({ name, args }, { signal: AbortSignal.timeout(this.limits.timeoutMs) }),
      );
      return result as Awaited<ReturnType<Tasks[Name]>>;
    } catch (error) {
      const { name: kind, code } = error as NodeJS.ErrnoException;
      const hasOverrun = kind === 'AbortError' || code === 'ERR_WORKER_OUT_OF_MEMORY';
      throw hasOverrun ? new Refusal('TOO_LARGE', tooLarge) : error;
    }
  }
}

export const threadPool = new ThreadPool();
