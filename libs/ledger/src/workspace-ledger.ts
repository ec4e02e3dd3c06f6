import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal, type LedgerEvent } from '@docket/events';
import {
  Calendar,
  redactedEventsFor,
  Redactor,
  rehearse,
  secretPatternsOf,
  type RedactionKeys,
  type WorkspaceState,
} from '@docket/kernel';
import { peekCheckpoint } from '@docket/proof';
import type { CheckpointVault } from './checkpoint-vault';
import { Checkpointer, type SignedCheckpoint } from './checkpointer';
import { readClock, type ClockReading } from './clock';
import { Deadlines } from './deadlines';
import { CopyPurger, type PurgeCopies } from './erasure/copy-purger';
import { Eraser } from './erasure/eraser';
import { Evidence } from './evidence';
import { Head } from './head';
import { History } from './history';
import type { QueueLimits } from './queue';
import type { Fault } from './recovery';
import { scrub } from './scrub';
import { Sequencer } from './sequencer';
import type { Signer } from './signer';
import { Snapshots } from './snapshots';
import type { WorkspaceStore } from './store';
import type { TreeJournal } from './tree-journal';
import { TreeTap } from './tree-tap';
import type { Steps, Write } from './write';

const SCRUB_RETRY_MS = 4000;
const REST_MS = 60_000;

export interface LedgerObserver {
  committed(events: LedgerEvent[], seconds: number): void;
  failed(task: 'store' | 'checkpoint' | 'snapshot' | 'scrub' | 'deadline', error: unknown): void;
  readOnly(reason: string): void;
  /** The committed state may be another, through any server's commit or a reload. */
  changed?(): void;
  /** The clock has fallen behind the ledger; with no problem, it is so no longer. */
  clockChanged?(problem: string | undefined): void;
  /** Inputs held these, and one may be the key of another workspace. */
  sawSecrets?(secrets: string[]): void;
}

export interface LedgerOptions {
  workspace: string;
  store: WorkspaceStore;
  vault: CheckpointVault;
  signer: Signer;
  observer: LedgerObserver;
  nowMs: () => number;
  queueLimits?: Partial<QueueLimits>;
  snapshotEveryEvents: number;
  /** Keys to redact that have no prefix to be known by. */
  freeFormKeys?: string[];
  /** Purges whatever copies content outside the ledger, for the positions that an erasure changed. */
  purgeCopies?: PurgeCopies;
}

/** One workspace's ledger, as one server runs it. */
export class WorkspaceLedger {
  readonly history: History;
  readonly eraser: Eraser;
  private readonly snapshots: Snapshots;
  private readonly checkpointer: Checkpointer;
  private readonly head: Head;
  private readonly deadlines: Deadlines;
  private readonly sequencer: Sequencer;
  private readonly redactionKeys: RedactionKeys;
  private readonly changes = new EventEmitter().setMaxListeners(0);
  private readonly stopping = new AbortController();
  private scrubbing: Promise<void> | undefined;
  private upkeep: Promise<void> | undefined;
  private saving: Promise<void> | undefined;
  private stopWatching: (() => void) | undefined;
  private mayBeBehind = true;
  private sizeAtLastTick = 0;
  /** Set while nothing can need doing for `REST_MS` from then, unless the ledger changes or the store fails. */
  private restFromMs = Infinity;
  private reportedFault: string | undefined;
  private wasClockBehind = false;

  private constructor(
    private readonly options: LedgerOptions,
    copies: CopyPurger,
  ) {
    const { workspace, store, vault, signer, observer } = options;
    this.snapshots = new Snapshots(store, signer, options.snapshotEveryEvents);
    this.history = new History(store, this.snapshots, () => this.calendar);
    this.eraser = new Eraser(
      { ledger: this, store, snapshots: this.snapshots, signal: this.stopping.signal },
      copies,
    );
    this.checkpointer = new Checkpointer(workspace, store, vault, signer);
    this.head = new Head(this.snapshots, this.checkpointer, signer, () => this.announceChange());
    this.deadlines = new Deadlines(
      (error) => observer.failed('deadline', error),
      (reason) => this.head.condemn(reason),
    );
    this.redactionKeys = {
      digest: (secret) => signer.mac('secret', JSON.stringify([workspace, secret])).toString('hex'),
      literals: options.freeFormKeys ?? [],
    };
    this.sequencer = new Sequencer({
      ...options,
      redactionKeys: this.redactionKeys,
      onSecrets: (secrets) => observer.sawSecrets?.(secrets),
      head: this.head,
      deadlines: this.deadlines,
      onCommit: (events, seconds) => observer.committed(events, seconds),
      onFailure: (error) => {
        this.restFromMs = Infinity;
        observer.failed('store', error);
      },
    });
  }

  static async open(options: LedgerOptions): Promise<WorkspaceLedger> {
    const { store, purgeCopies = () => Promise.resolve() } = options;
    const ledger = new WorkspaceLedger(options, await CopyPurger.open(store.erasures, purgeCopies));
    await ledger.head.sync(store);
    ledger.scrubbing = ledger.scrubOnce();
    ledger.stopWatching = store.watch((mayHaveChanged) =>
      mayHaveChanged ? void ledger.catchUp() : ledger.tick(),
    );
    return ledger;
  }

  /** The number of events known to be committed. */
  get size(): number {
    return this.head.committedSize;
  }

  /** The id of the latest erasure that this server's state reflects, or 0. */
  get lastErasure(): number {
    return this.head.fold.erasure;
  }

  get fault(): Fault | undefined {
    return this.head.fault;
  }

  /** Set while something that is due cannot be recorded, which keeps the workspace halted. */
  get deadlineProblem(): string | undefined {
    return this.deadlines.problem;
  }

  /** The workspace's time, which never goes backwards. */
  get time(): string {
    return this.clock.time;
  }

  get clock(): ClockReading {
    return readClock(this.head.fold.state, this.options.nowMs());
  }

  get calendar(): Calendar {
    return Calendar.of(this.head.fold.state);
  }

  get queuedWrites(): number {
    return this.sequencer.queuedWrites;
  }

  /** May be stale, uncommitted or partway through a long write: good for a first check, never for an answer. */
  get unsettledState(): WorkspaceState {
    return this.head.fold.state;
  }

  /** As far as the state is folded. A reload starts an empty one. */
  get treeJournal(): TreeJournal {
    return this.head.fold.journal;
  }

  /** Call inside `read`. It takes the writes that come after that state. */
  tapTree(name: string): TreeTap {
    const { head } = this;
    const { fold } = head;
    return new TreeTap(name, fold.taps, () => head.fold === fold);
  }

  /** For comparing something with what is stored. What is recorded is redacted without being asked. */
  redactor(state: WorkspaceState = this.unsettledState): Redactor {
    return new Redactor(this.redactionKeys, secretPatternsOf(state.policy));
  }

  /** Gives a function that tries inputs on a copy of the state, and refuses what recording them would. */
  rehearse(state: WorkspaceState, actor: string, time: string): ReturnType<typeof rehearse> {
    return rehearse(state, actor, time, (fork, ...input) =>
      redactedEventsFor(fork, ...input, this.redactor(fork)),
    );
  }

  submit<T>(write: Write<T>): Promise<T> {
    return this.sequencer.submit(write);
  }

  /** Looks at the committed state, with all that any server has acknowledged. Copy what must outlive the call. */
  read<T>(look: (state: WorkspaceState, time: string) => T, sender?: string): Promise<T> {
    return this.sequencer.read(() => look(this.head.fold.state, this.time), sender);
  }

  /** For a look that takes long. The workspace's writes wait for it, and other workspaces do not. */
  readInSteps<T>(look: (state: WorkspaceState, time: string) => Steps<T>, sender: string): Promise<T> {
    return this.submit({ sender, isLong: true, isDryRun: true, run: ({ state, time }) => look(state, time) });
  }

  /** Covers every event acknowledged so far. A read-only ledger signs nothing, and gives its last note. */
  async checkpoint(): Promise<SignedCheckpoint> {
    const verifierKey = await this.read((state) => state.verifierKey);
    const note = this.fault ? await this.options.store.latestCheckpoint() : undefined;
    if (note !== undefined) return { size: peekCheckpoint(note).size, note, verifierKey };
    const signed = this.fault ? undefined : await this.checkpointer.publish();
    if (!signed) throw new Refusal('UNAVAILABLE', 'The workspace has no checkpoint.');
    return signed;
  }

  /** Proofs and evidence files, under a checkpoint of all that has been acknowledged. */
  async evidence(): Promise<Evidence> {
    return new Evidence(this.options.store, await this.checkpoint());
  }

  /** Without content. */
  readLeaves(from: number, to: number): Promise<string[]> {
    return this.options.store.readLeaves(from, to);
  }

  /** For a copy elsewhere that contradicts it: read-only until a restore is accepted, or a call with no reason. */
  async dispute(origin: string, reason?: string): Promise<void> {
    const { outside, inside } = await this.checkpointer.anchors(this.options.store);
    const fault = reason === undefined ? undefined : { reason, abandonable: outside ?? inside };
    await this.sequencer.read(() => this.head.dispute(origin, fault));
  }

  /** Resolves once the ledger holds more than `size` events. */
  async growthPast(size: number, signal: AbortSignal): Promise<void> {
    while (this.size <= size) await once(this.changes, 'change', { signal });
  }

  async close(): Promise<void> {
    this.stopping.abort();
    this.stopWatching?.();
    await Promise.all([this.scrubbing, this.upkeep, this.eraser.idle()]);
    await this.saving;
    await this.sequencer.close();
    await this.sign();
  }

  private tick(): void {
    const nowMs = this.options.nowMs();
    if (nowMs >= this.restFromMs && nowMs < this.restFromMs + REST_MS) return;
    this.restFromMs = Infinity;
    const hasGrown = this.size !== this.sizeAtLastTick;
    this.sizeAtLastTick = this.size;
    // Events that came and were lost again between two of its looks would escape the store's watcher.
    this.mayBeBehind ||= hasGrown;
    if (this.upkeep) return;
    const { clock } = this;
    this.announceClock(clock);
    if (this.needsRead() || this.hasDeadlines(clock.time) || (this.checkpointer.isBehind && !this.fault)) {
      this.upkeep = this.keepUp().finally(() => (this.upkeep = undefined));
    } else if (this.sequencer.shrinkIfIdle() && clock.problem === undefined) {
      const restEnd = new Date(Date.parse(clock.time) + REST_MS).toISOString();
      if (!this.hasDeadlines(restEnd)) this.restFromMs = clock.clockMs;
    }
  }

  private async keepUp(): Promise<void> {
    if (this.needsRead()) await this.catchUp(() => this.beginSnapshotIfDue());
    // Any batch fires them; this makes one when nobody else does.
    if (this.hasDeadlines(this.time))
      await this.submit({ isUrgent: true, run: () => undefined }).catch(() => undefined);
    await this.sign();
  }

  /** The sequencer reports a failure, and the next tick tries again. */
  private catchUp<T>(look?: () => T): Promise<T | undefined> {
    this.mayBeBehind = false;
    this.restFromMs = Infinity;
    return this.sequencer.read(() => look?.()).catch(() => void (this.mayBeBehind = true));
  }

  private needsRead(): boolean {
    return this.mayBeBehind || this.head.isDiscarded || (!this.fault && this.snapshots.isDue(this.head.fold));
  }

  private hasDeadlines(time: string): boolean {
    return !this.fault && this.deadlines.needsBatch(this.unsettledState, time);
  }

  /** Within a read, so the state is committed. Deadlines and checkpoints do not wait for the writing. */
  private beginSnapshotIfDue(): void {
    if (this.fault || !this.snapshots.isDue(this.head.fold)) return;
    const saving = this.snapshots.save(this.head.fold);
    const failed = (error: unknown): void => this.options.observer.failed('snapshot', error);
    this.saving = Promise.all([this.saving, saving.catch(failed)]).then(() => undefined);
  }

  private async sign(): Promise<void> {
    if (this.fault) return;
    await this.checkpointer
      .publish()
      .catch((error: unknown) => this.options.observer.failed('checkpoint', error));
  }

  private async scrubOnce(): Promise<void> {
    const { tree, sinceSnapshot } = this.head.fold;
    if (sinceSnapshot.events === tree.size) return;
    const head = { size: tree.size, root: tree.root() };
    const { signal } = this.stopping;
    do {
      try {
        const damage = await scrub(this.options.store, head, signal);
        if (damage !== undefined) this.head.condemn(damage);
        return;
      } catch (error) {
        if (!signal.aborted) this.options.observer.failed('scrub', error);
      }
    } while (await sleep(SCRUB_RETRY_MS, true, { signal }).catch(() => false));
  }

  private announceClock({ problem }: ClockReading): void {
    if (this.wasClockBehind !== (problem !== undefined)) this.options.observer.clockChanged?.(problem);
    this.wasClockBehind = problem !== undefined;
  }

  private announceChange(): void {
    const reason = this.fault?.reason;
    if (reason !== undefined && reason !== this.reportedFault) this.options.observer.readOnly(reason);
    this.reportedFault = reason;
    this.restFromMs = Infinity;
    this.options.observer.changed?.();
    this.changes.emit('change');
  }
}
