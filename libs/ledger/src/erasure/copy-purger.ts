import pLimit from 'p-limit';
import type { ErasureStore } from '../store';

/** Is told what share of the work is done. */
export type Progress = (share: number) => void;
export type PurgeCopies = (positions: number[], progress?: Progress) => Promise<void>;

/** Purges this server's copies of content once for each erasure, whichever server made it. */
export class CopyPurger {
  private readonly oneAtATime = pLimit(1);

  private constructor(
    private readonly erasures: ErasureStore,
    readonly purge: PurgeCopies,
    /** The id of the latest erasure whose copies are gone. */
    private purged: number,
  ) {}

  static async open(erasures: ErasureStore, purge: PurgeCopies): Promise<CopyPurger> {
    return new CopyPurger(erasures, purge, await erasures.latestPurged());
  }

  reach(id: number, progress?: Progress): Promise<void> {
    return this.oneAtATime(async () => {
      if (this.purged === id) return;
      await this.purge(await this.erasures.positions(Math.min(this.purged, id - 1)), progress);
      this.purged = id;
    });
  }
}
