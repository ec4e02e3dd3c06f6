import { Refusal } from '@docket/events';
import pLimit from 'p-limit';
import type { CopyPurger, Progress } from './copy-purger';
import { Draft, type Pace, type RecordErasure, type EraserDependencies } from './draft';
import { Refold, type Rewrite } from './refold';

const MAX_WAITING = 16;
/** Bounds the commit that names them, for which the gate waits. */
const DROPPED_PER_COMMIT = 50_000;

export interface ErasureOptions {
  /** Runs once no other erasure can come before this one, so that what it reads of the ledger stays as it is. */
  prepare?: () => Promise<void>;
  pace?: Pace;
}

export interface Erasing extends ErasureOptions {
  rewrite: Rewrite;
  record: RecordErasure;
}

export interface Dropping extends Omit<Erasing, 'prepare'> {
  /** Runs when `prepare` would. Gives how many events `rewrite` will drop, on none of which the state may depend. */
  survey: () => Promise<number>;
  perCommit?: number;
  purgeProgress?: Progress;
}

/**
 * Runs a workspace's erasures, one at a time. The texts are needed only until the commit, so a restart
 * can finish all that comes after it.
 */
export class Eraser {
  private readonly oneAtATime = pLimit(1);
  private followed = 0;

  constructor(
    private readonly dependencies: EraserDependencies,
    private readonly copies: CopyPurger,
  ) {}

  /** Gives how many events it would change, or refuses as `erase` would. It writes nothing. */
  rehearse(rewrite: Rewrite, { prepare, pace }: ErasureOptions = {}): Promise<number> {
    return this.exclusively(async () => {
      await prepare?.();
      const refold = new Refold([0], rewrite);
      await new Draft(this.dependencies, refold, pace).rehearse();
      return refold.count;
    });
  }

  /** Gives how many events it changed, once their old content is destroyed. */
  erase({ prepare, ...erasing }: Erasing): Promise<number> {
    return this.thenPurge(async () => {
      await prepare?.();
      return this.commit(erasing, 1);
    });
  }

  /** Like `erase`, but in as many commits as it takes, after one fold. A failure midway keeps the earlier ones. */
  drop({ survey, purgeProgress, perCommit = DROPPED_PER_COMMIT, ...erasing }: Dropping): Promise<number> {
    return this.thenPurge(async () => {
      const commits = Math.ceil((await survey()) / perCommit);
      return commits === 0 ? 0 : this.commit(erasing, commits, perCommit);
    }, purgeProgress);
  }

  /** For a text that no event holds: it may still stand in a request that a job has kept. */
  purgeCopies(): Promise<void> {
    return this.exclusively(() => this.copies.purge([]));
  }

  /** It takes a turn among the erasures, since one would make it start again. */
  async shrink(pace: () => Promise<void>): Promise<void> {
    const { shrink } = this.dependencies.store;
    if (shrink) await this.exclusively(() => shrink(pace));
  }

  /** Follows another server's erasure, and finishes any that took effect and was then cut short. */
  async keepUp(): Promise<void> {
    const { lastErasure } = this.dependencies.ledger;
    if (lastErasure === this.followed) return;
    const { erasures } = this.dependencies.store;
    if ((await erasures.latest())?.isPurged === false) await this.exclusively(() => this.tidy());
    // Asked again, since more may have taken effect during that wait.
    const latest = await erasures.latest();
    if (latest) await this.copies.reach(latest.id);
    this.followed = lastErasure;
  }

  refuseIfStopping(): void {
    if (this.dependencies.signal.aborted) throw new Refusal('UNAVAILABLE', 'The server is stopping.');
  }

  idle(): Promise<void> {
    return this.oneAtATime(() => undefined);
  }

  private thenPurge(commit: () => Promise<number>, progress?: Progress): Promise<number> {
    return this.exclusively(async () => {
      await this.tidy();
      const count = await commit();
      await this.tidy(progress).catch((cause: unknown) => {
        const problem =
          'The erasure is recorded, but old copies may remain; see the log. The server keeps trying.';
        throw new Refusal('UNAVAILABLE', problem, { cause });
      });
      return count;
    });
  }

  /** By itself, so that the second fold is garbage by the time that the state is loaded again. */
  private async commit({ rewrite, record, pace }: Erasing, commits: number, each?: number): Promise<number> {
    const ids = [];
    while (ids.length < commits) ids.push(await this.dependencies.store.erasures.begin());
    const refold = new Refold(ids, rewrite, each);
    try {
      await new Draft(this.dependencies, refold, pace).commit(record);
      return refold.count;
    } catch (error) {
      // Whatever this leaves undone, the next erasure does.
      await this.tidy().catch(() => undefined);
      throw error;
    }
  }

  private async tidy(progress?: Progress): Promise<void> {
    const { erasures } = this.dependencies.store;
    await erasures.discardStaged();
    const latest = await erasures.latest();
    if (!latest || latest.isPurged) return;
    await erasures.destroySuperseded(latest.id);
    await this.copies.reach(latest.id, progress);
    await erasures.markPurged(latest.id);
  }

  private async exclusively<T>(work: () => Promise<T>): Promise<T> {
    if (this.oneAtATime.activeCount + this.oneAtATime.pendingCount >= MAX_WAITING) {
      throw new Refusal(
        'RATE_LIMITED',
        `The limit of ${MAX_WAITING} waiting erasures is reached. Retry shortly.`,
      );
    }
    const { store, signal } = this.dependencies;
    try {
      return await this.oneAtATime(() => store.erasures.exclusively(work, signal));
    } catch (error) {
      this.refuseIfStopping();
      throw error;
    }
  }
}
