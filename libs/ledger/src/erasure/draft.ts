import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { ErasedEntry } from '@docket/events';
import type { Batch } from '../batch';
import { scan } from '../scan';
import type { Write } from '../write';
import type { Snapshots } from '../snapshots';
import type { WorkspaceStore } from '../store';
import type { Refold } from './refold';

/** The longest that an erasure keeps the write lock in order to catch up with the gate. */
const CATCH_UP_MS = 100;
/** Searching large events is slow work, so it stops this often to let the gate run. */
const SLICE_MS = 10;
/** How many events every server may have to fold again after the commit, with the gate waiting. */
const RELOAD_EVENTS = 500;

/** Records a `ContentErased` for each list of entries, and nothing after them; or refuses before it records any. */
export type RecordErasure = (batch: Batch, parts: ErasedEntry[][]) => void;

/** Awaited between slices of the work, with how many events are behind it. It may rest, or throw to give up. */
export type Pace = (done: number) => Promise<void>;

export interface EraserDependencies {
  ledger: {
    readonly size: number;
    readonly lastErasure: number;
    submit<T>(write: Write<T>): Promise<T>;
    checkpoint(): Promise<unknown>;
  };
  store: WorkspaceStore;
  snapshots: Snapshots;
  signal: AbortSignal;
}

/** One erasure until it takes effect: its content and snapshots are staged out of sight, beside the gate. */
export class Draft {
  private reloadEvents = RELOAD_EVENTS;
  private mayRest = true;

  constructor(
    private readonly dependencies: EraserDependencies,
    private readonly refold: Refold,
    private readonly pace: Pace = () => yieldToOthers(),
  ) {}

  /** Writes nothing. */
  rehearse(): Promise<void> {
    return this.advance(() => void this.refold.unstaged.splice(0));
  }

  /** Commits nothing if no content changes. */
  async commit(record: RecordErasure): Promise<void> {
    const { ledger, snapshots } = this.dependencies;
    const { fold } = this.refold;
    const lag = (): number => ledger.size - fold.size;
    // It rests for as long as it gains on the gate even so.
    for (const gain of [0.75, 0.5]) {
      for (let lastLag = Infinity; lag() < lastLag * gain;) {
        lastLag = lag();
        await this.advance(() => this.stage());
      }
      this.mayRest = false;
    }
    for (let isAtHead = true; ;) {
      if (isAtHead && this.isFarFromSnapshot()) {
        await snapshots.save(fold);
        // So that no load can put off the end for ever.
        this.reloadEvents *= 2;
      }
      // A snapshot is used only under a checkpoint.
      if (isAtHead) await ledger.checkpoint();
      const result = await this.tryToCommit(record);
      if (result === 'done') return;
      isAtHead = result === 'unready';
      await this.stage();
    }
  }

  /** The gate has gone on meanwhile. Only under the write lock can the refold be sure to reach the head. */
  private async tryToCommit(record: RecordErasure): Promise<'behind' | 'unready' | 'done'> {
    const { refold } = this;
    let failure: { error: unknown } | undefined;
    return this.dependencies.ledger.submit({
      // A failure here is this write's alone, and no fault of the store.
      prepare: () =>
        this.advance(() => this.flush(), performance.now() + CATCH_UP_MS).catch(
          (error: unknown) => void (failure = { error }),
        ),
      run: (batch) => {
        if (failure) throw failure.error;
        if (refold.fold.size + batch.stored.length < batch.state.size) return 'behind';
        // What deadlines have just added to this batch.
        for (const stored of batch.stored) refold.add(stored);
        if (refold.unstaged.length > 0 || this.isFarFromSnapshot()) return 'unready';
        if (refold.count > 0) {
          record(batch, refold.parts);
          batch.erasure = { id: refold.fold.erasure, position: batch.state.size - refold.parts.length };
        }
        return 'done';
      },
    });
  }

  private isFarFromSnapshot(): boolean {
    return this.refold.count > 0 && this.refold.fold.sinceSnapshot.events > this.reloadEvents;
  }

  private async advance(afterPage: () => Promise<void> | void, stopAtMs: number = Infinity): Promise<void> {
    const { ledger, store, signal } = this.dependencies;
    const rest = (): Promise<void> => (this.mayRest ? this.pace(this.refold.fold.size) : yieldToOthers());
    for await (const page of scan(store, this.refold.fold.size, ledger.size)) {
      signal.throwIfAborted();
      let sliceEndMs = performance.now() + SLICE_MS;
      for (const stored of page) {
        this.refold.add(stored);
        if (performance.now() < sliceEndMs) continue;
        if (performance.now() >= stopAtMs) break;
        await rest();
        sliceEndMs = performance.now() + SLICE_MS;
      }
      await afterPage();
      if (performance.now() >= stopAtMs) return;
      if (this.mayRest) await rest();
    }
  }

  /** The old snapshots will go, so reads of the past need new ones all along the way. */
  private async stage(): Promise<void> {
    const { snapshots } = this.dependencies;
    await this.flush();
    if (snapshots.isDue(this.refold.fold)) await snapshots.save(this.refold.fold);
  }

  private flush(): Promise<void> {
    const { fold, unstaged } = this.refold;
    return this.dependencies.store.erasures.stage(fold.erasure, unstaged.splice(0));
  }
}
