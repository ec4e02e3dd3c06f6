import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { isGeneratorObject } from 'node:util/types';
import { Refusal, type LedgerEvent } from '@docket/events';
import type { RedactionKeys } from '@docket/kernel';
import { Batch } from './batch';
import { readClock } from './clock';
import type { Deadlines } from './deadlines';
import type { Head } from './head';
import { Queue, type QueueLimits, type Waiting, type WaitingWrite } from './queue';
import { recallFor, type Recalled } from './recall';
import { randomSalt } from './salts';
import type { LedgerWriter, WorkspaceStore } from './store';
import type { Steps, Write } from './write';

// A turn of commands or reads ends soon, so that a halt behind it waits briefly.
const MAX_BATCH_BYTES = 8 * 1024 * 1024;
const MAX_TURN_MS = 25;
const MAX_BATCH_WRITES = 1000;

export interface SequencerOptions {
  workspace: string;
  store: WorkspaceStore;
  head: Head;
  deadlines: Deadlines;
  queueLimits?: Partial<QueueLimits>;
  nowMs: () => number;
  redactionKeys: RedactionKeys;
  onSecrets: (secrets: string[]) => void;
  onCommit: (events: LedgerEvent[], seconds: number) => void;
  onFailure: (error: unknown) => void;
}

/** The one writer of a workspace in this process. Nobody hears an answer until its batch is on disk. */
export class Sequencer {
  private readonly queue: Queue;
  private loop: Promise<void> | undefined;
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

  /** Runs `look` between batches, when the head is committed and has caught up. It must not wait. */
  read<T>(look: () => T, sender?: string): Promise<T> {
    return this.enqueue(() => this.queue.addRead(look, sender));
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
    return result;
  }

  private async drain(): Promise<void> {
    let isBusy = false;
    do {
      // Lets the requests that have already arrived join this batch. Under load, they did so during the last.
      if (!isBusy) await yieldToOthers();
      if (this.queue.reads > 0 && !this.queue.hasUrgent) await this.serveReads();
      const answers = this.queuedWrites > 0 ? await this.commitBatch() : [];
      const answerAll = (): void => answers.forEach((answer) => answer());
      isBusy = answers.length > 0 && this.queuedWrites > 0;
      // The database can then start on the next turn while these answers are sent.
      if (isBusy) void yieldToOthers().then(answerAll);
      else answerAll();
    } while (this.queue.reads + this.queuedWrites > 0);
    this.loop = undefined;
  }

  private async serveReads(): Promise<void> {
    const { head, store, onFailure } = this.options;
    const reads = this.queue.takeAllReads();
    try {
      await head.sync(store.priority);
    } catch (error) {
      onFailure(error);
      for (const { reject } of reads)
        reject(new Refusal('UNAVAILABLE', 'The ledger cannot be read. Retry shortly.'));
      return;
    }
    const stopAtMs = performance.now() + MAX_TURN_MS;
    let served = 0;
    for (const read of reads) {
      attempt(read, read.work)();
      served++;
      if (performance.now() >= stopAtMs) break;
    }
    this.queue.putBackReads(reads.slice(served));
  }

  /** Gives the functions that tell each caller its result. */
  private async commitBatch(): Promise<Turn['answers']> {
    const { head, store, onCommit, onFailure } = this.options;
    const turn: Turn = { jobs: [], answers: [] };
    const startedMs = performance.now();
    try {
      await store.write((writer) => this.takeTurn(writer, turn));
    } catch (error) {
      if (turn.batch) head.discard();
      onFailure(error);
      const unknown =
        'The ledger could not be written, so the outcome is unknown. Do not act; retry with the same id.';
      const failed = turn.jobs.length > 0 ? turn.jobs : this.queue.takeAllWrites();
      for (const { reject } of failed) reject(new Refusal('UNAVAILABLE', unknown));
      return [];
    }
    if (turn.batch && turn.batch.events.length > 0) {
      head.markCommitted();
      if (turn.batch.erasure) head.discard();
      onCommit(turn.batch.events, (performance.now() - startedMs) / 1000);
    }
    if (turn.batch && turn.batch.secrets.length > 0) this.options.onSecrets(turn.batch.secrets);
    return turn.answers;
  }

  private async takeTurn(writer: LedgerWriter, turn: Turn): Promise<void> {
    const { head, workspace, nowMs } = this.options;
    const recalled = await this.gather(writer, turn);
    const { fold } = head;
    const clock = readClock(fold.state, nowMs());
    const batch = (turn.batch = new Batch(
      workspace,
      fold,
      recalled,
      clock,
      randomSalt,
      this.options.redactionKeys,
    ));

    // Deadlines that are due come before any other input.
    if (!head.fault) this.options.deadlines.fire(batch);

    const stopAtMs = performance.now() + MAX_TURN_MS;
    for (const job of turn.jobs) {
      try {
        let value = this.run(job.work, batch);
        if (isGeneratorObject(value)) value = await this.runSteps(value as Steps<unknown>, batch);
        turn.answers.push(() => job.resolve(value));
      } catch (error) {
        turn.answers.push(() => job.reject(error));
      }
      if (!batch.isSound) throw new Error('An event could not be folded.');
      batch.flagExposedKeys();
      if (batch.bytes >= MAX_BATCH_BYTES || performance.now() >= stopAtMs || job.work.acceptsRestore) break;
    }
    this.queue.putBack(turn.jobs.splice(turn.answers.length));
    if (batch.stored.length > 0) await writer.append(batch.stored, batch.lookups, batch);
  }

  /** Catches up, takes the batch's writes, and recalls what they need. */
  private async gather(writer: LedgerWriter, turn: Turn): Promise<Recalled> {
    const { head } = this.options;
    await head.sync(writer);
    turn.jobs = this.queue.takeWrites(MAX_BATCH_WRITES);
    await turn.jobs[0]?.work.prepare?.();
    return recallFor(writer, head.fault ? [] : turn.jobs.map(({ work }) => work), head.fold.size);
  }

  private async runSteps(steps: Steps<unknown>, batch: Batch): Promise<unknown> {
    const { length } = batch.stored;
    try {
      for (let pauseAtMs = performance.now() + MAX_TURN_MS; ;) {
        const step = steps.next();
        if (step.done) return step.value;
        if (performance.now() < pauseAtMs) continue;
        await yieldToOthers();
        pauseAtMs = performance.now() + MAX_TURN_MS;
      }
    } catch (error) {
      if (batch.stored.length > length) batch.isSound = false;
      throw error;
    }
  }

  private run(job: Write<unknown>, batch: Batch): unknown {
    const { fault } = this.options.head;
    if (fault && !(job.acceptsRestore && fault.abandonable !== undefined)) {
      throw new Refusal('UNAVAILABLE', `The workspace is read-only: ${fault.reason}.`);
    }
    return job.run(batch);
  }
}

interface Turn {
  jobs: WaitingWrite[];
  answers: (() => void)[];
  batch?: Batch;
}

/** Does the work now, and gives a function that tells the caller the result. */
function attempt({ resolve, reject }: Waiting<unknown>, work: () => unknown): () => void {
  try {
    const value = work();
    return () => resolve(value);
  } catch (error) {
    return () => reject(error);
  }
}
