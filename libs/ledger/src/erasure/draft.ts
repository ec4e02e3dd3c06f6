import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { ErasedEntry } from '@docket/events';
import type { Batch } from '../batch';
import { Fold } from '../fold';
import { scan } from '../scan';
import type { Write } from '../write';
import type { Snapshots } from '../snapshots';
import type { WorkspaceStore } from '../store';
import type { Instalment, Refold } from './refold';

/** The longest that an erasure keeps the write lock in order to catch up with the gate. */
const CATCH_UP_MS = 100;
/** So few can be folded within that time. */
const NEAR_EVENTS = 1000;
/** Searching large events is slow work, so it stops this often to let the gate run. */
const SLICE_MS = 10;
/** How many events every server may have to fold again after the commit, with the gate waiting. */
const RELOAD_EVENTS = 2000;
/**
 * How many events it must fold for each that the gate adds, or it might never end. Below the first figure it stops
 * resting, and below the second it works under the write lock, a little at a time.
 */
const GAIN = { toRest: 2.5, toLeaveLock: 2 };
/** What the gate may add before that is asked. */
const HEAD_START_EVENTS = 10_000;

/** Records a `ContentErased` for each list of entries, and nothing after them; or refuses before it records any. */
export type RecordErasure = (batch: Batch, parts: ErasedEntry[][]) => void;

/** Awaited between slices of the work, with how many events are behind it. It throws to give up. */
export type Pace = (done: number, mayRest: boolean) => Promise<void>;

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

interface Stretch {
  afterPage: () => Promise<void> | void;
  mayRest: () => boolean;
  mustStop?: () => boolean;
}

/** One erasure until it takes effect: its content and snapshots are staged out of sight, beside the gate. */
export class Draft {
  private readonly sizeAtStart: number;

  constructor(
    private readonly dependencies: EraserDependencies,
    private readonly refold: Refold,
    private readonly pace: Pace = () => yieldToOthers(),
  ) {
    this.sizeAtStart = dependencies.ledger.size;
  }

  /** Writes nothing. */
  rehearse(): Promise<void> {
    return this.advance({
      afterPage: () => this.refold.instalments.forEach(({ unstaged }) => unstaged.splice(0)),
      mayRest: () => true,
    });
  }

  /** Commits nothing if no content changes. */
  async commit(record: RecordErasure): Promise<void> {
    for (const instalment of this.refold.instalments) await this.commitInstalment(instalment, record);
  }

  private async commitInstalment(instalment: Instalment, record: RecordErasure): Promise<void> {
    const { refold, dependencies } = this;
    const { fold } = refold;
    let [reloadEvents, savedSize] = [RELOAD_EVENTS, 0];
    const isFarFromSnapshot = (): boolean =>
      refold.count > 0 &&
      (instalment.id === fold.erasure ? fold.sinceSnapshot.events : fold.size - savedSize) > reloadEvents;
    for (;;) {
      await this.catchUp();
      if (isFarFromSnapshot()) {
        await this.saveUnder(instalment.id);
        savedSize = fold.size;
        // So that no load can put off the end for ever.
        reloadEvents *= 2;
        await this.catchUp();
      }
      // A snapshot is used only under a checkpoint.
      await dependencies.ledger.checkpoint();
      const isDone = await this.underLock((batch) => {
        if (fold.size + batch.stored.length < batch.state.size) return false;
        // What deadlines have just added to this batch.
        for (const stored of batch.stored) refold.add(stored);
        if (instalment.unstaged.length > 0 || isFarFromSnapshot()) return false;
        if (refold.count === 0) return true;
        if (instalment.parts.length === 0) throw new Error('Fewer events were dropped than were found.');
        record(batch, instalment.parts);
        batch.erasure = { id: instalment.id, position: batch.state.size - instalment.parts.length };
        return true;
      });
      if (isDone) return void instalment.parts.splice(0);
    }
  }

  /** An earlier instalment gets this one snapshot. Only content that the state does not depend on goes in several. */
  private saveUnder(erasure: number): Promise<void> {
    const { fold } = this.refold;
    const saved = erasure === fold.erasure ? fold : new Fold(erasure, fold.state, fold.tree, fold.lastLeaf);
    return this.dependencies.snapshots.save(saved, { staysStill: true });
  }

  /** Comes so near to the head that little is left to do under the write lock. */
  private async catchUp(): Promise<void> {
    const { ledger } = this.dependencies;
    do {
      if (!this.gains(GAIN.toLeaveLock)) await this.underLock(() => undefined);
      await this.stage();
      await this.advance({
        afterPage: () => this.stage(),
        mayRest: () => this.gains(GAIN.toRest),
        mustStop: () => !this.gains(GAIN.toLeaveLock),
      });
    } while (ledger.size - this.refold.fold.size > NEAR_EVENTS);
  }

  private gains(factor: number): boolean {
    const added = this.dependencies.ledger.size - this.sizeAtStart;
    return this.refold.fold.size >= factor * (added - HEAD_START_EVENTS);
  }

  /** Only under the write lock can the refold be sure to gain on the gate, or to reach the head. */
  private underLock<T>(run: (batch: Batch) => T): Promise<T> {
    let failure: { error: unknown } | undefined;
    return this.dependencies.ledger.submit({
      prepare: () => {
        const stopAtMs = performance.now() + CATCH_UP_MS;
        return this.advance({
          afterPage: () => this.flush(),
          mayRest: () => false,
          mustStop: () => performance.now() >= stopAtMs,
          // A failure here is this write's alone, and no fault of the store.
        }).catch((error: unknown) => void (failure = { error }));
      },
      run(batch) {
        if (failure) throw failure.error;
        return run(batch);
      },
    });
  }

  private async advance({ afterPage, mayRest, mustStop = (): boolean => false }: Stretch): Promise<void> {
    const { ledger, store, signal } = this.dependencies;
    const { refold } = this;
    if (mustStop()) return;
    for await (const page of scan(store, refold.fold.size, ledger.size)) {
      signal.throwIfAborted();
      let sliceEndMs = performance.now() + SLICE_MS;
      for (const stored of page) {
        refold.add(stored);
        if (performance.now() < sliceEndMs) continue;
        if (mustStop()) break;
        await this.pace(refold.fold.size, mayRest());
        sliceEndMs = performance.now() + SLICE_MS;
      }
      await afterPage();
      await this.pace(refold.fold.size, mayRest());
      if (refold.fold.size <= (page.at(-1)?.position ?? 0) || mustStop()) return;
    }
  }

  /** The old snapshots will go, so reads of the past need new ones all along the way. */
  private async stage(): Promise<void> {
    const [{ snapshots }, { fold }] = [this.dependencies, this.refold];
    await this.flush();
    if (snapshots.isDue(fold)) await this.saveUnder(fold.erasure);
  }

  private async flush(): Promise<void> {
    for (const { id, unstaged } of this.refold.instalments)
      await this.dependencies.store.erasures.stage(id, unstaged.splice(0));
  }
}
