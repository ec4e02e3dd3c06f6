import { Refusal } from '@docket/events';
import pLimit from 'p-limit';
import type { CopyPurger } from './copy-purger';
import { Draft, type Pace, type RecordErasure, type EraserDependencies } from './draft';
import { Refold, type Rewrite } from './refold';

const MAX_WAITING = 16;

export interface ErasureOptions {
  /** Runs once no other erasure can come before this one, so that what it reads of the ledger stays as it is. */
  prepare?: () => Promise<void>;
  pace?: Pace;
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
      const refold = new Refold(0, rewrite);
      await new Draft(this.dependencies, refold, pace).rehearse();
      return refold.count;
    });
  }

  /** Gives how many events it changed, once their old content is destroyed. */
  erase({
    rewrite,
    record,
    prepare,
    pace,
  }: ErasureOptions & { rewrite: Rewrite; record: RecordErasure }): Promise<number> {
    return this.exclusively(async () => {
      await this.tidy();
      await prepare?.();
      const count = await this.commit(rewrite, record, pace);
      await this.tidy().catch((cause: unknown) => {
        const problem =
          'The erasure is recorded, but old copies may remain; see the log. The server keeps trying.';
        throw new Refusal('UNAVAILABLE', problem, { cause });
      });
      return count;
    });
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
    const latest = await this.dependencies.store.erasures.latest();
    if (latest && !latest.isPurged) await this.exclusively(() => this.tidy());
    if (latest) await this.copies.reach(latest.id);
    this.followed = lastErasure;
  }

  refuseIfStopping(): void {
    if (this.dependencies.signal.aborted) throw new Refusal('UNAVAILABLE', 'The server is stopping.');
  }

  idle(): Promise<void> {
    return this.oneAtATime(() => undefined);
  }

  /** By itself, so that the second fold is garbage by the time that the state is loaded again. */
  private async commit(rewrite: Rewrite, record: RecordErasure, pace: Pace | undefined): Promise<number> {
    const refold = new Refold(await this.dependencies.store.erasures.begin(), rewrite);
    try {
      await new Draft(this.dependencies, refold, pace).commit(record);
      return refold.count;
    } catch (error) {
      // Whatever this leaves undone, the next erasure does.
      await this.tidy().catch(() => undefined);
      throw error;
    }
  }

  private async tidy(): Promise<void> {
    const { erasures } = this.dependencies.store;
    await erasures.discardStaged();
    const latest = await erasures.latest();
    if (!latest || latest.isPurged) return;
    await erasures.destroySuperseded(latest.id);
    await this.copies.reach(latest.id);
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
