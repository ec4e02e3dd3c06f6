import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { isGeneratorObject } from 'node:util/types';
import { Refusal, type LedgerEvent } from '@docket/events';
import type { RedactionKeys } from '@docket/kernel';
import { Batch } from './batch';
import { extentOf } from './checkpointer';
import { readClock } from './clock';
import type { Deadlines } from './deadlines';
import type { Head } from './head';
import type { Queue, WaitingWrite } from './queue';
import type { RecentEvents } from './recall';
import { randomSalt } from './salts';
import type { LedgerWriter } from './store';
import { needsOwnBatch, runSteps, type Steps, type Write } from './write';

/** How long a workspace keeps the thread. A commit holds no more work than this, so a halt behind it waits briefly. */
export const SLICE_MS = 25;
const MAX_COMMIT_BYTES = 8 * 1024 * 1024;
const MAX_COMMIT_WRITES = 1000;
const MIN_WRITES_TAKEN = 64;
/** Fewer are not worth a commit of their own. */
const MIN_FIRST_WRITES = 16;
/** After this long no more batches are begun, so that another server gets the lock. */
const LOCK_MS = 100;
/** So that a stream of urgent writes cannot put off a long one for ever. */
const MAX_RESTARTS = 5;
const GAVE_WAY = Symbol('gave way');
const restartsOf = new WeakMap<Write<unknown>, number>();

export interface PipelineOptions {
  workspace: string;
  head: Head;
  deadlines: Deadlines;
  nowMs: () => number;
  redactionKeys: RedactionKeys;
  onSecrets: (secrets: string[]) => void;
  onCommit: (events: LedgerEvent[], seconds: number) => void;
}

/** The batches that go to the store in one transaction, and those who wait for it. */
class Commit {
  readonly startedMs = performance.now();
  readonly batches: Batch[] = [];
  readonly writes: WaitingWrite[] = [];
  readonly answers: (() => void)[] = [];
  bytes = 0;
  workMs = 0;

  get isFull(): boolean {
    return (
      this.writes.length >= MAX_COMMIT_WRITES || this.bytes >= MAX_COMMIT_BYTES || this.workMs >= SLICE_MS
    );
  }

  all<Item>(itemsOf: (batch: Batch) => Item[]): Item[] {
    return ([] as Item[]).concat(...this.batches.map(itemsOf));
  }
}

/**
 * One spell under the write lock. While one commit is on its way to the disk, the writes that arrive are decided
 * into the next. That is sent only once its predecessor has succeeded, and nobody hears an answer before their own
 * commit has. So if one fails, its successor has left no trace but in the fold, which is then discarded.
 */
export class Pipeline {
  hasTakenWrites = false;
  /** Being decided. */
  private open: Commit | undefined;
  /** Sent, and not known to have succeeded. */
  private sent: Commit | undefined;
  private sending: Promise<void> = Promise.resolve();
  private failure: { error: unknown } | undefined;
  private endsAtMs = Infinity;
  /** Recalling for a write that the batch never reaches is wasted, so this follows what the last got through. */
  private writesToTake = MAX_COMMIT_WRITES;
  private resume: (() => void) | undefined;

  constructor(
    private readonly options: PipelineOptions,
    private readonly queue: Queue,
    private readonly recent: RecentEvents,
  ) {}

  get unanswered(): WaitingWrite[] {
    return [...(this.sent?.writes ?? []), ...(this.open?.writes ?? [])];
  }

  get hasUncommittedEvents(): boolean {
    return [this.sent, this.open].some((commit) => commit !== undefined && commit.batches.length > 0);
  }

  /** Something has joined the queue, or the commit has ended. */
  wake(): void {
    this.resume?.();
    this.resume = undefined;
  }

  async run(writer: LedgerWriter): Promise<void> {
    const { head } = this.options;
    const { size } = head.fold;
    await head.sync(writer);
    this.recent.follow(head.fold);
    // If another server has been writing, it is likely to be waiting now.
    this.endsAtMs = performance.now() + (head.fold.size === size ? LOCK_MS : 0);
    try {
      // Callers who all shared one commit would come back together, and leave the thread idle during each.
      await this.decideBatch(writer, Math.max(MIN_FIRST_WRITES, Math.ceil(this.queue.writes / 2)));
      while (this.open) {
        this.send(this.open, writer);
        await this.decideWhileSending(writer);
        if (this.failure) throw this.failure.error;
      }
    } finally {
      // A failure to decide leaves the commit before it standing.
      await this.sending;
    }
  }

  private async decideWhileSending(writer: LedgerWriter): Promise<void> {
    while (this.sent && !this.failure) {
      if (this.mayDecide(writer)) {
        // Lets the requests that have already arrived join this batch, and other workspaces go on.
        await yieldToOthers();
        if (this.mayDecide(writer)) await this.decideBatch(writer);
      } else {
        await new Promise<void>((resume) => (this.resume = resume));
      }
    }
  }

  /** Reads, and writes that must be alone, wait for all to be committed. So nothing is begun while they wait. */
  private mayDecide(writer: LedgerWriter): boolean {
    const { nextWrite, reads } = this.queue;
    if (!nextWrite || needsOwnBatch(nextWrite) || reads > 0 || this.failure) return false;
    return !this.open?.isFull && !writer.isWanted?.() && performance.now() < this.endsAtMs;
  }

  private async decideBatch(writer: LedgerWriter, most: number = Infinity): Promise<void> {
    const { queue, recent } = this;
    const { head, workspace, deadlines, nowMs, redactionKeys } = this.options;
    const room = Math.min(most, this.writesToTake, MAX_COMMIT_WRITES - (this.open?.writes.length ?? 0));
    let taken = queue.takeWrites(room, this.hasTakenWrites);
    if (!taken[0]) return;
    const isAlone = needsOwnBatch(taken[0].work);
    if (isAlone) this.endsAtMs = 0;
    this.hasTakenWrites = true;
    const commit = (this.open ??= new Commit());
    const earlier = commit.writes.length;
    commit.writes.push(...taken);

    await taken[0].work.prepare?.();
    recent.trim(head.committedSize);
    let recalled = await recent.recall(writer, head.fault ? [] : taken);
    if (queue.hasUrgent && !isAlone && !taken.at(-1)?.work.isUrgent) {
      // It came while the store was being asked, and still goes first.
      queue.putBack(commit.writes.splice(earlier));
      taken = queue.takeWrites(room, true);
      commit.writes.push(...taken);
      recalled = await recent.recall(writer, head.fault ? [] : taken);
    }

    if (recalled.count > 0) taken = taken.slice(0, recalled.count);
    commit.bytes += recalled.bytes;

    const { fold } = head;
    const batch = new Batch(
      workspace,
      fold,
      recalled,
      readClock(fold.state, nowMs()),
      randomSalt,
      redactionKeys,
    );
    commit.batches.push(batch);
    // Deadlines that are due come before any other input.
    if (!head.fault) deadlines.fire(batch);
    const startedMs = performance.now();
    const stopAtMs = startedMs + SLICE_MS - commit.workMs;
    for (const { work, resolve, reject } of taken) {
      try {
        let value = this.start(work, batch);
        if (isGeneratorObject(value))
          value = await runSteps(this.guard(value as Steps<unknown>, work, batch));
        if (value === GAVE_WAY) break;
        commit.answers.push(() => resolve(value));
      } catch (error) {
        if (!batch.isSound) throw new Error('A write failed partway through.', { cause: error });
        commit.answers.push(() => reject(error));
      }
      if (!batch.isSound) throw new Error('An event could not be folded.');
      batch.flagExposedKeys();
      if (commit.bytes + batch.bytes >= MAX_COMMIT_BYTES || performance.now() >= stopAtMs) break;
    }
    commit.bytes += batch.bytes;
    commit.workMs += performance.now() - startedMs;
    recent.add(batch);

    const unreached = commit.writes.splice(commit.answers.length);
    queue.putBack(unreached);
    const fitting = unreached.length > 0 ? commit.answers.length : this.writesToTake;
    this.writesToTake = Math.min(MAX_COMMIT_WRITES, Math.max(MIN_WRITES_TAKEN, Math.ceil(1.5 * fitting)));
  }

  private start(write: Write<unknown>, batch: Batch): unknown {
    const { fault } = this.options.head;
    if (fault && !write.isDryRun && !(write.acceptsRestore && fault.abandonable !== undefined)) {
      throw new Refusal('UNAVAILABLE', `The workspace is read-only: ${fault.reason}.`);
    }
    return write.run(batch);
  }

  /** Until they have recorded something, steps are given up for an urgent write, and begin again after it. */
  private *guard(steps: Steps<unknown>, write: Write<unknown>, batch: Batch): Steps<unknown> {
    const { length } = batch.stored;
    const restarts = restartsOf.get(write) ?? 0;
    const mayGiveWay = !write.isUrgent && restarts < MAX_RESTARTS;
    try {
      for (let step = steps.next(); ; step = steps.next()) {
        if (step.done) return step.value;
        yield;
        if (!mayGiveWay || !this.queue.hasUrgent || batch.stored.length > length) continue;
        restartsOf.set(write, restarts + 1);
        return GAVE_WAY;
      }
    } catch (error) {
      if (batch.stored.length > length) batch.isSound = false;
      throw error;
    }
  }

  private send(commit: Commit, writer: LedgerWriter): void {
    [this.sent, this.open] = [commit, undefined];
    this.sending = this.append(commit, writer)
      .catch((error: unknown) => void (this.failure = { error }))
      .then(() => this.wake());
  }

  private async append(commit: Commit, writer: LedgerWriter): Promise<void> {
    const { head, onCommit, onSecrets } = this.options;
    // Taken now, since the fold will have gone on by the time that this is committed.
    const extent = extentOf(head.fold);
    const erasure = commit.batches[0]?.erasure;
    await writer.append(
      commit.all(({ stored }) => stored),
      commit.all(({ lookups }) => lookups),
      { subtrees: commit.all(({ subtrees }) => subtrees), erasure },
    );
    this.sent = undefined;
    this.wake();
    const [events, secrets] = [commit.all(({ events }) => events), commit.all(({ secrets }) => secrets)];
    if (events.length > 0) head.markCommitted(extent);
    if (erasure) {
      head.discard();
      this.recent.clear();
    }
    for (const answer of commit.answers) answer();
    if (events.length > 0) onCommit(events, (performance.now() - commit.startedMs) / 1000);
    if (secrets.length > 0) onSecrets(secrets);
  }
}
