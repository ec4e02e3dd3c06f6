import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { NO_KEY, Settings, TaskQueue, type Owner } from '@docket/engine';

/** After each piece, a workspace rests this many times as long as the piece took. */
const KEYED = { what: 'costly requests', waitingPerKey: 1000, restPerWork: 1 };
const KEYLESS = { what: 'costly requests with no key', waitingPerKey: 8, restPerWork: 9 };
/** A longer piece was mostly a pause of the whole process. */
const MAX_PIECE_MS = 200;

/**
 * Work on the main thread that no rate counts, and that takes long enough to keep others waiting: parsing and
 * validating, introspection, and writing a large answer. A workspace does one piece at a time, its keys in turn.
 */
@Injectable()
export class HeavyWork {
  private readonly queues = new Map<string, TaskQueue>();

  constructor(private readonly settings: Settings) {}

  /** If `work` gives a promise, what follows its first wait is no part of the piece. */
  run<T>(owner: Owner, work: () => T | Promise<T>): Promise<T> {
    const { restPerWork, ...rules } = owner === NO_KEY ? KEYLESS : KEYED;
    const { waitSeconds } = this.settings.limits;
    const queue = this.queues.get(owner.workspace) ?? new TaskQueue({ ...rules, atOnce: 1, waitSeconds });
    this.queues.set(owner.workspace, queue);
    return new Promise((resolve, reject) => {
      const piece = (): Promise<void> => {
        const startedMs = performance.now();
        resolve(new Promise<T>((done) => done(work())));
        return sleep(restPerWork * Math.min(performance.now() - startedMs, MAX_PIECE_MS));
      };
      queue.run(owner.key, piece).catch(reject);
    });
  }
}
