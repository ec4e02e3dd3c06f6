import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { Refusal } from '@docket/events';
import { Pipeline, SLICE_MS, type PipelineOptions } from './pipeline';
import { Queue, type QueueLimits } from './queue';
import { RecentEvents } from './recall';
import type { WorkspaceStore } from './store';
import type { Write } from './write';

const OUTCOME_UNKNOWN =
  'The ledger could not be written, so the outcome is unknown. Do not act; retry with the same id.';

export interface SequencerOptions extends PipelineOptions {
  store: WorkspaceStore;
  queueLimits?: Partial<QueueLimits>;
  onFailure: (error: unknown) => void;
}

/** The one writer of a workspace in this process. It alternates between reads and writes. */
export class Sequencer {
  private readonly queue: Queue;
  private readonly recent = new RecentEvents();
  private loop: Promise<void> | undefined;
  private pipeline: Pipeline | undefined;
  private isClosed = false;

  constructor(private readonly options: SequencerOptions) {
    this.queue = new Queue(options.queueLimits);
  }

  get queuedWrites(): number {
    return this.queue.writes;
  }

  submit<T>(write: Write<T>): Promise<T> {
    return this.enqueue(() => this.queue.addWrite(write));
  }

  /** Runs `look` when nothing is uncommitted and the head has caught up. It must not wait. */
  read<T>(look: () => T, sender?: string): Promise<T> {
    return this.enqueue(() => this.queue.addRead(look, sender));
  }

  /** Gives back the memory that only a busy workspace needs, and says whether it did. */
  shrinkIfIdle(): boolean {
    if (!this.loop) this.recent.clear();
    return !this.loop;
  }

  /** Finishes what is waiting, and takes no more. */
  async close(): Promise<void> {
    this.isClosed = true;
    await this.loop;
  }

  private enqueue<T>(add: () => Promise<T>): Promise<T> {
    if (this.isClosed) return Promise.reject(new Refusal('UNAVAILABLE', 'The server is stopping.'));
    const result = add();
    this.loop ??= this.drain();
    this.pipeline?.wake();
    return result;
  }

  private async drain(): Promise<void> {
    const { queue } = this;
    let haveReadsGivenWay = false;
    do {
      // Lets the requests that have already arrived join in.
      await yieldToOthers();
      // Only once in a row, so that a flood of urgent writes cannot starve them.
      haveReadsGivenWay = queue.reads > 0 && queue.hasUrgent && !haveReadsGivenWay;
      if (queue.reads > 0 && !haveReadsGivenWay) await this.serveReads();
      if (queue.writes > 0) await this.serveWrites();
    } while (queue.reads + queue.writes > 0);
    this.loop = undefined;
  }

  private async serveReads(): Promise<void> {
    const { head, store, onFailure } = this.options;
    // One that comes later may be owed events that this catching up misses.
    const reads = this.queue.takeAllReads();
    try {
      await head.sync(store.priority);
    } catch (error) {
      onFailure(error);
      for (const { reject } of reads)
        reject(new Refusal('UNAVAILABLE', 'The ledger cannot be read. Retry shortly.'));
      return;
    }
    this.recent.follow(head.fold);
    const stopAtMs = performance.now() + SLICE_MS;
    let served = 0;
    for (const { work, resolve, reject } of reads) {
      try {
        resolve(work());
      } catch (error) {
        reject(error);
      }
      served++;
      if (performance.now() >= stopAtMs) break;
    }
    this.queue.putBackReads(reads.slice(served));
  }

  private async serveWrites(): Promise<void> {
    const { head, store, onFailure } = this.options;
    const pipeline = (this.pipeline = new Pipeline(this.options, this.queue, this.recent));
    try {
      // A reload can be long, and no other server should wait for it.
      if (head.isDiscarded) await head.sync(store.priority);
      await store.write((writer) => pipeline.run(writer));
    } catch (error) {
      if (pipeline.hasUncommittedEvents) head.discard();
      this.recent.clear();
      onFailure(error);
      const failed = pipeline.hasTakenWrites ? pipeline.unanswered : this.queue.takeAllWrites();
      for (const { reject } of failed) reject(new Refusal('UNAVAILABLE', OUTCOME_UNKNOWN));
    } finally {
      this.pipeline = undefined;
    }
  }
}
