import { Refusal } from '@docket/events';
import pLimit, { type Limit } from 'p-limit';

export interface TaskQueueRules {
  /** As a refusal names them, such as "replays". */
  what: string;
  /** What the keys of `run` name, if not a caller's key. */
  holder?: 'workspace';
  atOnce: number;
  waitingPerKey: number;
  waitSeconds: number;
}

/** Runs only so many tasks at once, for work that holds much in memory. */
export class TaskQueue {
  private readonly shared: Limit;
  /** A key has only `atOnce` tasks in the shared queue, so another key's never waits behind all of them. */
  private readonly byKey = new Map<string, Limit>();

  constructor(private readonly rules: TaskQueueRules) {
    this.shared = pLimit(rules.atOnce);
  }

  run<T>(key: string, task: () => Promise<T>): Promise<T> {
    const { what, holder = 'key', atOnce, waitingPerKey, waitSeconds } = this.rules;
    const own = this.byKey.get(key) ?? pLimit(atOnce);
    this.byKey.set(key, own);
    return new Promise((resolve, reject) => {
      const refuse = (problem: string): void =>
        reject(new Refusal('RATE_LIMITED', `${problem} Retry shortly.`));
      if (own.activeCount + own.pendingCount >= atOnce + waitingPerKey)
        return refuse(`This ${holder} is at its limit of ${waitingPerKey} waiting ${what}.`);
      let isLate = false;
      const deadline = setTimeout(() => {
        isLate = true;
        refuse(`Other ${what} kept this waiting past the limit of ${waitSeconds} seconds.`);
      }, waitSeconds * 1000);
      const start = async (): Promise<void> => {
        clearTimeout(deadline);
        if (!isLate) resolve(await task());
      };
      own(() => this.shared(start)).catch(reject);
    });
  }
}
