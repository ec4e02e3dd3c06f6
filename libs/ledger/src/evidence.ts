import { decodeLeaf, Refusal, type StoredEvent } from '@docket/events';
import { peekCheckpoint, type EvidenceEntry, type TreeHead } from '@docket/proof';
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { publicKeyLookup } from './lookups';
import { Prover } from './prover';
import { scan } from './scan';
import { PAGE_BYTES, type WorkspaceStore } from './store';

/** Events are read this many at a time, whatever their size. */
const PAGE_EVENTS = 32;

/** The lines of evidence files under one checkpoint. */
export class Evidence {
  private readonly head: TreeHead;
  private readonly prover: Prover;

  constructor(
    private readonly store: WorkspaceStore,
    readonly checkpoint: { size: number; note: string; verifierKey: string },
  ) {
    this.head = peekCheckpoint(checkpoint.note);
    this.prover = new Prover(store, this.head);
  }

  async *all(): AsyncGenerator<EvidenceEntry[]> {
    for await (const page of scan(this.store, 0, this.head.size))
      yield page.map((stored) => this.checked(stored));
  }

  /** The leaf alone, with its proof. */
  async prove(position: number): Promise<{ leaf: string; proof: Buffer[] }> {
    this.checkCovered(position);
    const [leaf = ''] = await this.store.readLeaves(position, position + 1);
    return { leaf, proof: await this.prover.prove(position, leaf) };
  }

  /** The positions, in order, with those of all the events that a verifier needs in order to check them. */
  async withSupport(positions: number[]): Promise<number[]> {
    for (const position of positions) this.checkCovered(position);
    const all = new Set(positions);
    for (let unread = [...all]; unread.length > 0;) {
      const added: number[] = [];
      for await (const page of this.pages(unread)) {
        for (const stored of page) added.push(...(await this.supportOf(stored)));
      }
      unread = [...new Set(added)].filter((position) => !all.has(position));
      for (const position of unread) all.add(position);
    }
    return [...all].sort((left, right) => left - right);
  }

  /** For what `withSupport` gave. */
  async *excerpt(positions: number[]): AsyncGenerator<EvidenceEntry[]> {
    for await (const page of this.pages(positions)) {
      const entries = [];
      for (const stored of page)
        entries.push({ ...stored, proof: await this.prover.prove(stored.position, stored.leaf) });
      yield entries;
    }
  }

  /** Its erasure; and for a signed judgment, the proposal and the event that gave the monitor its key. */
  private async supportOf(stored: StoredEvent): Promise<number[]> {
    const support = stored.erasure ? [stored.erasure.position] : [];
    const { type, actor, data } = decodeLeaf(stored);
    if (type !== 'JudgmentGiven' || typeof data.proposal !== 'number') return support;
    const keys = await this.store.lookUp([publicKeyLookup(actor)]);
    const earlier = keys.map(({ position }) => position).filter((position) => position < stored.position);
    return [...support, data.proposal, ...(earlier.length > 0 ? [Math.max(...earlier)] : [])];
  }

  private async *pages(positions: number[]): AsyncGenerator<StoredEvent[]> {
    for (let from = 0; from < positions.length;) {
      const wanted = await this.withinOnePage(positions.slice(from, from + PAGE_EVENTS));
      from += wanted.length;
      const page = await this.store.readAt(wanted);
      if (page.length < wanted.length)
        throw new Refusal('UNAVAILABLE', 'An event is missing from the ledger.');
      yield page.map((stored) => this.checked(stored));
      await yieldToOthers();
    }
  }

  private async withinOnePage(positions: number[]): Promise<number[]> {
    const sizes = new Map(
      (await this.store.contentSizes(positions)).map(({ position, bytes }) => [position, bytes]),
    );
    let total = 0;
    const last = positions.findIndex((position) => (total += sizes.get(position) ?? 0) >= PAGE_BYTES);
    return last === -1 ? positions : positions.slice(0, last + 1);
  }

  /** The checkpoint would not cover the event that accounts for the new content. */
  private checked(stored: StoredEvent): StoredEvent {
    if (!stored.erasure || stored.erasure.position < this.head.size) return stored;
    throw new Refusal('UNAVAILABLE', 'An erasure took effect during the export. Export again.');
  }

  private checkCovered(position: number): void {
    if (position < this.head.size) return;
    throw new Refusal('NOT_FOUND', `Position ${position} lies ahead; the last one is ${this.head.size - 1}.`);
  }
}
