import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { Refusal, type LedgerEvent } from '@docket/events';
import type { RedactionKeys } from '@docket/kernel';
import { Batch } from './batch';
import { readClock } from './clock';
import type { Deadlines } from './deadlines';
import type { Head } from './head';
import { JobQueue, type Job, type Waiting, type WaitingJob } from './job-queue';
import { recallFor, type Recalled } from './recall';
import { randomSalt } from './salts';
import type { LedgerWriter, WorkspaceStore } from './store';

// A turn of commands or reads ends soon, so that a halt behind it waits briefly.
const MAX_BATCH_BYTES = 8 * 1024 * 1024;
const MAX_TURN_MS = 25;

export interface SequencerOptions {
  workspace: string;
  store: WorkspaceStore;
  head: Head;
  deadlines: Deadlines;
  maxQueuedJobs: number;
  nowMs: () => number;
  redactionKeys: RedactionKeys;
  onSecrets: (secrets: string[]) => void;
  onCommit: (events: LedgerEvent[], seconds: number) => void;
  onFailure: (error: unknown) => void;
}

/** The one writer of a workspace in this process. Nobody hears an answer until its batch is on disk. */
export class Sequencer {
  private readonly jobs = new JobQueue();
  private reads: Waiting<() => unknown>[] = [];
  private loop: Promise<void> | undefined;
  private isClosed = false;

  constructor(private readonly options: SequencerOptions) {}

  get queuedJobs(): number {
    return this.jobs.length;
  }

  submit<T>(job: Job<T>): Promise<T> {
    const { maxQueuedJobs } = this.options;
    if (!job.isUrgent && this.queuedJobs >= maxQueuedJobs) {
      const problem = `The workspace is at its limit of ${maxQueuedJobs} queued commands. Retry shortly.`;
      return Promise.reject(new Refusal('RATE_LIMITED', problem));
    }
    return this.enqueue(this.jobs, job);
  }

  /** Runs `look` between batches, when the head is committed and has caught up. It must not wait. */
  read<T>(look: () => T): Promise<T> {
    return this.enqueue(this.reads, look);
  }

  /** Finishes what is waiting, and takes no more. */
  async close(): Promise<void> {
    this.isClosed = true;
    await this.loop;
  }

  private enqueue<Work, T>(queue: { push(waiting: Waiting<Work>): unknown }, work: Work): Promise<T> {
    if (this.isClosed) return Promise.reject(new Refusal('UNAVAILABLE', 'The server is stopping.'));
    return new Promise<T>((resolve, reject) => {
      queue.push({ work, resolve: resolve as (value: unknown) => void, reject });
      this.loop ??= this.drain();
    });
  }

  private async drain(): Promise<void> {
    let isBusy = false;
    do {
      // Lets the requests that have already arrived join this batch. Under load, they did so during the last.
      if (!isBusy) await yieldToOthers();
      if (this.reads.length > 0 && !this.jobs.hasUrgent) await this.serveReads();
      const answers = this.queuedJobs > 0 ? await this.commitBatch() : [];
      const answerAll = (): void => answers.forEach((answer) => answer());
      isBusy = answers.length > 0 && this.queuedJobs > 0;
      // The database can then start on the next turn while these answers are sent.
      if (isBusy) void yieldToOthers().then(answerAll);
      else answerAll();
    } while (this.reads.length + this.queuedJobs > 0);
    this.loop = undefined;
  }

  private async serveReads(): Promise<void> {
    const { head, store, onFailure } = this.options;
    const reads = this.reads;
    this.reads = [];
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
    this.reads = reads.slice(served).concat(this.reads);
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
      const failed = turn.jobs.length > 0 ? turn.jobs : this.jobs.takeAll();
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
      turn.answers.push(attempt(job, () => this.run(job.work, batch)));
      if (!batch.isSound) throw new Error('An event could not be folded.');
      batch.flagExposedKeys();
      if (batch.bytes >= MAX_BATCH_BYTES || performance.now() >= stopAtMs || job.work.acceptsRestore) break;
    }
    this.jobs.putBack(turn.jobs.splice(turn.answers.length), turn.answers.length);
    if (batch.stored.length > 0) await writer.append(batch.stored, batch.lookups, batch);
  }

  /** Catches up, takes the turn's jobs, and recalls what they need. */
  private async gather(writer: LedgerWriter, turn: Turn): Promise<Recalled> {
    const { head } = this.options;
    const [{ fold }, { size }] = [head, head.fold];
    const foreseen = this.jobs.peek();
    const recall = (jobs: WaitingJob[]): Promise<Recalled> =>
      recallFor(writer, head.fault ? [] : jobs.map(({ work }) => work), head.fold.size);
    // Asked beside the tip, which saves a round trip unless the ledger has grown or an urgent job has come.
    const [hadFault, early] = [head.fault, recall(foreseen).catch(() => undefined)];
    await head.sync(writer);
    const recalled = await early;
    turn.jobs = this.jobs.take(foreseen);
    const { prepare } = turn.jobs[0]?.work ?? {};
    await prepare?.();
    const isCurrent =
      turn.jobs === foreseen && !prepare && !hadFault && head.fold === fold && fold.size === size;
    return isCurrent && recalled ? recalled : recall(turn.jobs);
  }

  private run(job: Job<unknown>, batch: Batch): unknown {
    const { fault } = this.options.head;
    if (fault && !(job.acceptsRestore && fault.abandonable !== undefined)) {
      throw new Refusal('UNAVAILABLE', `The workspace is read-only: ${fault.reason}.`);
    }
    return job.run(batch);
  }
}

interface Turn {
  jobs: WaitingJob[];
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
