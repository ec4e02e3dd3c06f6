import { setTimeout as sleep } from 'node:timers/promises';
import type { WorkspaceLedger } from '../workspace-ledger';
import { compare, Contradiction, locate, readAllLeaves, type Place } from './comparison';
import type { Dispute, DisputeFile } from './dispute-file';
import { PAGE_LEAVES, type WorkspaceStreams } from './workspace-streams';

/** Leaves gather for this long, so that a busy gate causes few appends. */
const REST_MS = 50;
/** How long a look at the copy's end is good for. */
const LOOK_AGAIN_MS = 5000;
/** A server that loses a race for the stream's end leaves the winner to it for about this long. */
const GIVE_WAY_MS = 250;
const RETRY_MS = { first: 250, most: 5000 };

/**
 * Keeps one workspace's copy. It stores no cursor: the stream's own end says where to go on, and each
 * append names the size that it expects. So no crash, and no race between servers, skips or repeats a leaf.
 */
export class Copier {
  /** Leaves known to be in the copy, and how many of them, from the first, are known to be the ledger's. */
  copied = 0;
  compared = 0;
  /** Why the last try failed, if it did. */
  failure: unknown;
  /** Set if old leaves have been deleted from the stream, which is no fault of the ledger's. */
  missingPosition: number | undefined;
  private origin = '';
  private place: Place | undefined;
  private lookedAtMs = -Infinity;
  private dispute: Dispute | undefined;
  private idle: AbortController | undefined;
  private retryMs = RETRY_MS.first;

  constructor(
    private readonly ledger: WorkspaceLedger,
    private readonly streams: WorkspaceStreams,
    private readonly disputeFile: DisputeFile,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  /** Whether there are leaves that it could copy now. */
  get isBehind(): boolean {
    return this.failure === undefined && !this.ledger.fault && this.copied < this.ledger.size;
  }

  async recallDispute(): Promise<void> {
    this.dispute = await this.disputeFile.read();
    if (this.dispute) await this.ledger.dispute(this.dispute.origin, this.dispute.reason);
  }

  /** `onStep` is first called once the copy's end has been held against the ledger, or could not be. */
  async run(signal: AbortSignal, onStep: () => void): Promise<void> {
    while (!signal.aborted) {
      const restMs = await this.tryStep(signal);
      onStep();
      await this.rest(restMs, signal);
      if (this.isDone && !signal.aborted) await this.awaitWork(signal);
    }
  }

  /** Has an idle copier look at its copy again, unless it has just done so. It has no timer of its own. */
  wake(): void {
    this.idle?.abort();
  }

  private get isDone(): boolean {
    const { size, unsettledState } = this.ledger;
    const isCurrent = this.lookedAtMs > -Infinity && this.place?.origin === unsettledState.origin;
    return isCurrent && !this.dispute && this.copied === size && this.compared === size;
  }

  private async awaitWork(signal: AbortSignal): Promise<void> {
    const wake = (): void => this.wake();
    this.idle = new AbortController();
    signal.addEventListener('abort', wake);
    await this.ledger.growthPast(this.copied, this.idle.signal).catch(() => undefined);
    signal.removeEventListener('abort', wake);
    this.idle = undefined;
  }

  /** An accepted restore ends it early. */
  private async rest(restMs: number, signal: AbortSignal): Promise<void> {
    const { origin } = this.ledger.unsettledState;
    const untilMs = performance.now() + restMs;
    while (performance.now() < untilMs && origin === this.ledger.unsettledState.origin && !signal.aborted) {
      await sleep(Math.min(REST_MS, restMs));
    }
  }

  /** Gives how long to rest. */
  private async tryStep(signal: AbortSignal): Promise<number> {
    try {
      const restMs = await this.step().catch((error: unknown) => this.raise(error));
      this.failure = undefined;
      this.retryMs = RETRY_MS.first;
      return restMs;
    } catch (error) {
      // The outcome of an append is unknown, so the stream must be asked.
      this.lookedAtMs = -Infinity;
      this.failure = error;
      if (!signal.aborted) this.onFailure(error);
      const restMs = this.retryMs;
      this.retryMs = Math.min(2 * restMs, RETRY_MS.most);
      return restMs;
    }
  }

  private async step(): Promise<number> {
    const { ledger } = this;
    // A ledger that is read-only for another reason is no source to copy from.
    if (ledger.size === 0 || (ledger.fault && ledger.fault.reason !== this.dispute?.reason)) return REST_MS;
    const isStale =
      this.place?.origin !== ledger.unsettledState.origin ||
      performance.now() - this.lookedAtMs > LOOK_AGAIN_MS;
    const place = this.place && !isStale ? this.place : await this.look();

    const startedMs = performance.now();
    if (this.compared < this.copied) await this.comparePage(place);
    if (this.dispute && (this.dispute.origin !== place.origin || this.compared === this.copied))
      await this.setDispute(undefined);
    // Comparing is never urgent, and leaves most of the time to the gate.
    const restMs = this.compared < this.copied ? performance.now() - startedMs : REST_MS;

    // Read together, so that no leaf of a new origin goes to the old one's stream.
    const { size, fault, unsettledState } = ledger;
    if (fault || size <= this.copied || unsettledState.origin !== place.origin) return restMs;
    if (!(await this.appendPage(place, size))) return GIVE_WAY_MS * (0.5 + Math.random());
    return this.copied < size ? 0 : restMs;
  }

  private async look(): Promise<Place> {
    const place = await locate(
      this.ledger,
      this.streams,
      this.dispute?.origin,
      (origin) => (this.origin = origin),
    );
    if (place.stream !== this.place?.stream || place.size < this.copied) {
      this.compared = 0;
      this.missingPosition = undefined;
    }
    this.copied = place.size;
    this.lookedAtMs = performance.now();
    return (this.place = place);
  }

  private async comparePage({ stream }: Place): Promise<void> {
    const page = await this.streams.read(stream, this.compared, this.copied);
    const records = page.filter(({ revision }) => revision < this.copied);
    if (records[0]?.revision !== this.compared) this.missingPosition ??= this.compared;
    await compare(this.ledger, this.streams, stream, records);
    // A page of a stream that has been cut may be empty, with more to come after it.
    this.compared = (records.at(-1)?.revision ?? Math.min(this.compared + PAGE_LEAVES, this.copied) - 1) + 1;
  }

  private async appendPage({ stream }: Place, size: number): Promise<boolean> {
    const leaves = await readAllLeaves(this.ledger, this.copied, Math.min(size, this.copied + PAGE_LEAVES));
    const appended = await this.streams.append(stream, this.copied, leaves);
    if (appended === 0) this.lookedAtMs = -Infinity;
    if (this.compared === this.copied) this.compared += appended;
    this.copied += appended;
    return appended > 0;
  }

  private async raise(error: unknown): Promise<number> {
    if (!(error instanceof Contradiction)) throw error;
    this.lookedAtMs = -Infinity;
    const { dispute, origin } = this;
    if (dispute?.origin !== origin || dispute.reason !== error.message)
      await this.setDispute({ origin, reason: error.message });
    return LOOK_AGAIN_MS;
  }

  private async setDispute(dispute: Dispute | undefined): Promise<void> {
    await this.ledger.dispute(this.origin, dispute?.reason);
    this.dispute = dispute;
    await this.disputeFile.write(dispute);
  }
}
