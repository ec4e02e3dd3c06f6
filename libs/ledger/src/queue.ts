// What waits for the sequencer: each kind has a bound and a deadline, and senders are served in rotation.
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '@docket/events';
import { needsOwnBatch, type Write } from './write';

export interface QueueLimits {
  /** Those that are not urgent, from all senders together. */
  writes: number;
  urgentWritesPerSender: number;
  reads: number;
  readsPerSender: number;
  waitMs: number;
}

const DEFAULT_LIMITS: QueueLimits = {
  writes: 10_000,
  urgentWritesPerSender: 1000,
  reads: 50_000,
  readsPerSender: 10_000,
  waitMs: 30_000,
};
const SERVER = '';
const SWEEP_MS = 250;

export interface Waiting<Work> {
  work: Work;
  sender: string;
  queuedAtMs: number;
  resolve: (value: unknown) => void;
  reject: (error: unknown) => void;
}

export type WaitingWrite = Waiting<Write<unknown>>;
export type WaitingRead = Waiting<() => unknown>;

export class Queue {
  private readonly limits: QueueLimits;
  private readonly urgent = new RoundRobin<Write<unknown>>();
  private readonly ordinary = new RoundRobin<Write<unknown>>();
  private readonly reading = new RoundRobin<() => unknown>();
  private isSweeping = false;

  constructor(limits: Partial<QueueLimits> = {}) {
    this.limits = { ...DEFAULT_LIMITS, ...limits };
  }

  get writes(): number {
    return this.urgent.length + this.ordinary.length;
  }

  get reads(): number {
    return this.reading.length;
  }

  get hasUrgent(): boolean {
    return this.urgent.length > 0;
  }

  get nextWrite(): Write<unknown> | undefined {
    return (this.urgent.first ?? this.ordinary.first)?.work;
  }

  addWrite<T>(write: Write<T>): Promise<T> {
    const { isUrgent, sender = SERVER } = write;
    const { writes, urgentWritesPerSender } = this.limits;
    if (isUrgent && this.urgent.countOf(sender) >= urgentWritesPerSender)
      return overLimit('This key', `${urgentWritesPerSender} queued urgent commands`);
    if (!isUrgent && this.ordinary.length >= writes)
      return overLimit('The workspace', `${writes} queued commands`);
    return this.add(isUrgent ? this.urgent : this.ordinary, write, sender);
  }

  addRead<T>(look: () => T, sender: string = SERVER): Promise<T> {
    const { reads, readsPerSender } = this.limits;
    if (sender !== SERVER && this.reading.countOf(sender) >= readsPerSender)
      return overLimit('This key', `${readsPerSender} queued reads`);
    if (this.reading.length >= reads) return overLimit('The workspace', `${reads} queued reads`);
    return this.add(this.reading, look, sender);
  }

  /** The urgent ones first. One that needs a batch to itself is given alone, and not after other batches. */
  takeWrites(most: number, isAfterOthers: boolean): WaitingWrite[] {
    const taken: WaitingWrite[] = [];
    const nowMs = performance.now();
    for (let next = this.nextWrite; next && taken.length < most; next = this.nextWrite) {
      const isAlone = needsOwnBatch(next);
      if (isAlone && (isAfterOthers || taken.length > 0)) break;
      const write = this.urgent.shift() ?? this.ordinary.shift();
      if (!write || this.refuseIfLate(write, nowMs)) continue;
      taken.push(write);
      if (isAlone) break;
    }
    return taken;
  }

  /** For those that were taken and not run. They keep their places. */
  putBack(writes: WaitingWrite[]): void {
    if (writes.length === 0) return;
    this.urgent.unshift(writes.filter(({ work }) => work.isUrgent));
    this.ordinary.unshift(writes.filter(({ work }) => !work.isUrgent));
    if (!this.isSweeping) void this.sweep();
  }

  takeAllWrites(): WaitingWrite[] {
    return [...this.urgent.takeAll(), ...this.ordinary.takeAll()];
  }

  takeAllReads(): WaitingRead[] {
    return this.reading.takeAll();
  }

  putBackReads(reads: WaitingRead[]): void {
    this.reading.unshift(reads);
    if (reads.length > 0 && !this.isSweeping) void this.sweep();
  }

  private add<Work, T>(line: RoundRobin<Work>, work: Work, sender: string): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      const queuedAtMs = performance.now();
      line.push({ work, sender, queuedAtMs, resolve: resolve as (value: unknown) => void, reject });
      if (!this.isSweeping) void this.sweep();
    });
  }

  /** Keeps the deadlines while the sequencer is stuck, with one timer for all. */
  private async sweep(): Promise<void> {
    this.isSweeping = true;
    while (this.writes + this.reads > 0) {
      await sleep(SWEEP_MS, undefined, { ref: false });
      const nowMs = performance.now();
      for (const line of [this.urgent, this.ordinary, this.reading])
        line.dropWhile((waiting) => this.refuseIfLate(waiting, nowMs));
    }
    this.isSweeping = false;
  }

  private refuseIfLate({ queuedAtMs, reject }: Waiting<unknown>, nowMs: number): boolean {
    const { waitMs } = this.limits;
    if (nowMs - queuedAtMs <= waitMs) return false;
    const problem = `The request passed the limit of ${waitMs / 1000} seconds in the workspace's queue, and was not carried out. Retry shortly.`;
    reject(new Refusal('UNAVAILABLE', problem));
    return true;
  }
}

function overLimit(who: string, limit: string): Promise<never> {
  return Promise.reject(new Refusal('RATE_LIMITED', `${who} is at its limit of ${limit}. Retry shortly.`));
}

/** Gives one item of each sender, and then goes round again. */
class RoundRobin<Work> {
  length = 0;
  /** The sender that is served next comes first. No list is empty. */
  private bySender = new Map<string, Waiting<Work>[]>();

  get first(): Waiting<Work> | undefined {
    return this.length === 0 ? undefined : this.bySender.values().next().value?.[0];
  }

  countOf(sender: string): number {
    return this.bySender.get(sender)?.length ?? 0;
  }

  push(item: Waiting<Work>): void {
    const items = this.bySender.get(item.sender);
    if (items) items.push(item);
    else this.bySender.set(item.sender, [item]);
    this.length++;
  }

  shift(): Waiting<Work> | undefined {
    if (this.length === 0) return undefined;
    const items = this.bySender.values().next().value ?? [];
    const item = items.shift();
    if (!item) return undefined;
    this.length--;
    if (items.length === 0 || this.bySender.size > 1) {
      this.bySender.delete(item.sender);
      if (items.length > 0) this.bySender.set(item.sender, items);
    }
    return item;
  }

  unshift(items: Waiting<Work>[]): void {
    if (items.length === 0) return;
    const later = this.bySender;
    this.bySender = new Map();
    for (const item of items) this.push(item);
    for (const [sender, rest] of later)
      this.bySender.set(sender, this.bySender.get(sender)?.concat(rest) ?? rest);
  }

  takeAll(): Waiting<Work>[] {
    const all: Waiting<Work>[] = [];
    for (let item = this.shift(); item; item = this.shift()) all.push(item);
    return all;
  }

  /** From the front of each sender's list, where its oldest are. */
  dropWhile(isDropped: (item: Waiting<Work>) => boolean): void {
    for (const [sender, items] of this.bySender) {
      const kept = items.findIndex((item) => !isDropped(item));
      this.length -= items.splice(0, kept === -1 ? items.length : kept).length;
      if (items.length === 0) this.bySender.delete(sender);
    }
  }
}
