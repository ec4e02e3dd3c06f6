import { join } from 'node:path';
import { Piscina } from 'piscina';
import { Refusal } from '@docket/events';
import { TaskQueue } from '../admission/task-queue';
import type { Tasks } from './thread-tasks';

/** More threads than one workspace's reads and the drawing of reports can take together. */
const LIMITS = { threads: 4, waiting: 16, waitSeconds: 30, timeoutMs: 120_000, heapMb: 1024 };

/** Runs work that takes seconds of a core beside the gate's thread. It keeps no thread while idle. */
export class ThreadPool {
  private readonly piscina: Piscina;
  /** Piscina's own queue neither counts a task that has a deadline, nor moves on after one has overrun. */
  private readonly queue: TaskQueue;

  constructor(private readonly limits: typeof LIMITS = LIMITS) {
    const { threads, waiting, waitSeconds } = limits;
    this.queue = new TaskQueue({
      what: 'long computations',
      holder: 'workspace',
      atOnce: threads,
      waitingPerKey: waiting,
      waitSeconds,
    });
    this.piscina = new Piscina({
      filename: join(__dirname, 'thread-tasks.js'),
      minThreads: 0,
      maxThreads: threads,
      idleTimeout: 0,
      resourceLimits: { maxOldGenerationSizeMb: limits.heapMb },
    });
    // A thread that fails with no task in hand is replaced when one is needed.
    this.piscina.on('error', () => undefined);
  }

  /** `tooLarge` is the refusal if the task overruns its time or its heap. */
  async run<Name extends keyof Tasks>(
    workspace: string,
    name: Name,
    args: Parameters<Tasks[Name]>,
    tooLarge: string,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    try {
      const result: unknown = await this.queue.run(workspace, () =>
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
