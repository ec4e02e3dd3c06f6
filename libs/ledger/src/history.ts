import {
  decodeEvent,
  decodeLeaf,
  findEvent,
  Refusal,
  skimEvent,
  UnreadableEventError,
  type Leaf,
  type LedgerEvent,
  type StoredEvent,
} from '@docket/events';
import { isLeftOut, type Calendar, type Tree, type WorkspaceState } from '@docket/kernel';
import type { Fold } from './fold';
import { closedSessionLookup } from './lookups';
import { recallEventsOf } from './recall';
import { readPage, scan } from './scan';
import type { Snapshots, WantedTrees } from './snapshots';
import type { WorkspaceStore } from './store';
import { TreeJournal, type JournalEntry } from './tree-journal';

const PART_EVENTS = 25;
const PART_BYTES = 1024 * 1024;
const LARGE_CONTENT_BYTES = 4096;

const STRETCH_BYTES = 64 * 1024;

const QUARTERS = [0.25, 0.5, 0.75];

/** Just after a position, or after the last event by a time. */
export type Moment = { position: number } | { time: string };

/** Some changes to a tree, and the tree after them. It is edited in place once the next stretch is asked for. */
export interface TreeStretch {
  tree: Tree | undefined;
  entries: JournalEntry[];
  /** The id of the erasure under which its fold began. */
  erasure: number;
}

/** Reads of the stored ledger. `size` is always how much of it the caller knows to be committed. */
export class History {
  constructor(
    private readonly store: WorkspaceStore,
    private readonly snapshots: Snapshots,
    private readonly calendar: () => Calendar,
  ) {}

  scan(from: number, to: number): AsyncGenerator<StoredEvent[]> {
    return scan(this.store, from, to);
  }

  page(from: number, to: number): Promise<StoredEvent[]> {
    return readPage(this.store, from, to);
  }

  readAt(positions: number[]): Promise<StoredEvent[]> {
    return this.store.readAt(positions);
  }

  async contentSizes(positions: number[]): Promise<Map<number, number | null>> {
    const found = positions.length === 0 ? [] : await this.store.contentSizes(positions);
    return new Map(found.map(({ position, bytes }) => [position, bytes]));
  }

  /** Splits a page of positions, in their order, into parts that are safe to load at once. */
  async inParts(positions: number[]): Promise<number[][]> {
    const sizes = await this.contentSizes(positions.length < 2 ? [] : positions);
    const parts: number[][] = [];
    let partBytes = 0;
    for (const position of positions) {
      const [part, bytes] = [parts.at(-1), sizes.get(position) ?? 0];
      const fits = part !== undefined && part.length < PART_EVENTS && partBytes + bytes <= PART_BYTES;
      if (fits) part.push(position);
      else parts.push([position]);
      partBytes = bytes + (fits ? partBytes : 0);
    }
    return parts;
  }

  eventsOf(starts: number[], size: number): Promise<Map<number, LedgerEvent[]>> {
    return recallEventsOf(this.store, starts, size);
  }

  async closingOf(sessionKey: string, size: number): Promise<LedgerEvent<'SessionClosed'> | undefined> {
    const filed = await this.store.lookUp([closedSessionLookup(sessionKey)]);
    const positions = filed.flatMap(({ position }) => (position < size ? position : []));
    return findEvent((await this.readAt(positions)).map(decodeEvent), 'SessionClosed');
  }

  /** Those of the lookup keys under which an event is filed, each with the first such position. */
  async firstPositions(keys: string[], size: number): Promise<Map<string, number>> {
    const filed = keys.length === 0 ? [] : await this.store.lookUp(keys);
    const known = filed.filter(({ position }) => position < size).sort((a, b) => b.position - a.position);
    return new Map(known.map(({ key, position }) => [key, position]));
  }

  /** The number of events up to a moment. An input and its conclusions are never split. */
  async sizeAt(moment: Moment, size: number): Promise<number> {
    if ('time' in moment) {
      const meant = this.calendar().timeMeantBy(moment.time);
      return this.countWhile(({ time }) => time <= meant, size);
    }
    if (moment.position >= size) {
      throw new Refusal('BAD_INPUT', `Position ${moment.position} lies ahead; the last one is ${size - 1}.`);
    }
    let end = moment.position + 1;
    while (end < size && (await this.leafAt(end)).cause !== undefined) end++;
    return end;
  }

  /** The number of events before a time that someone gave. */
  sizeBefore(typed: string, size: number): Promise<number> {
    return this.sizeBeforeLedgerTime(this.calendar().timeMeantBy(typed), size);
  }

  sizeBeforeLedgerTime(limit: string, size: number): Promise<number> {
    return this.countWhile(({ time }) => time < limit, size);
  }

  /** The number of events before what is known to be a date of the calendar, and no time of the ledger. */
  sizeBeforeDate(date: string, size: number): Promise<number> {
    const calendar = this.calendar();
    return this.countWhile(({ time }) => calendar.dateOf(time) < date, size);
  }

  /** It costs what the wanted trees do. The others exist in it, and any look at one throws. */
  async stateAt(size: number, trees: WantedTrees = []): Promise<WorkspaceState> {
    return (await this.foldAt(size, trees)).state;
  }

  /** What the events from one size to another did to a tree. A stretch is short, and may have no changes. */
  async *changesOf(name: string, from: number, to: number): AsyncGenerator<TreeStretch> {
    const fold = await this.foldAt(from, [name]);
    const { state, erasure } = fold;
    const journal = (fold.journal = new TreeJournal(Infinity));
    journal.watch(name, -1);
    const take = (): TreeStretch => {
      const entries = journal.since(name, -1) ?? [];
      journal.forget(name);
      journal.watch(name, -1);
      return { tree: state.trees.get(name), entries, erasure };
    };
    for await (const page of this.scan(from, to)) {
      for (const stored of page) {
        fold.add(stored, decodeFor(state, stored));
        if (journal.bytes > STRETCH_BYTES) yield take();
      }
      yield take();
    }
  }

  /** The Merkle root of the first `size` events. */
  async rootAt(size: number): Promise<Buffer> {
    return (await this.foldAt(size, [])).tree.root();
  }

  private foldAt(size: number, trees: WantedTrees): Promise<Fold> {
    return this.consistently(async () => {
      const fold = await this.snapshots.load(size, trees);
      for await (const page of this.scan(fold.size, size))
        for (const stored of page) fold.add(stored, decodeFor(fold.state, stored));
      return fold;
    });
  }

  /** Runs `work` again if an erasure takes effect meanwhile, since it may then have mixed old content with new. */
  async consistently<T>(work: () => Promise<T>): Promise<T> {
    for (;;) {
      const erasure = await this.snapshots.latestErasure();
      const result = work();
      await result.catch(() => undefined);
      if (erasure === (await this.snapshots.latestErasure())) return result;
    }
  }

  /** Works because time never goes backwards. It asks for three leaves at once, since each round waits for the gate. */
  private async countWhile(holds: (leaf: Leaf) => boolean, size: number): Promise<number> {
    let [low, high] = [0, size];
    while (low < high) {
      const probes = [...new Set(QUARTERS.map((share) => low + Math.floor(share * (high - low))))];
      for (const leaf of await Promise.all(probes.map((position) => this.leafAt(position)))) {
        if (holds(leaf)) low = leaf.position + 1;
        else high = Math.min(high, leaf.position);
      }
    }
    return low;
  }

  async leafAt(position: number): Promise<Leaf> {
    const [leaf] = await this.store.readLeaves(position, position + 1);
    if (leaf === undefined) throw new UnreadableEventError(position, 'is missing');
    return decodeLeaf({ position, leaf });
  }
}

/** The value of a new tree that is left out is neither checked nor parsed. */
function decodeFor(state: WorkspaceState, stored: StoredEvent): LedgerEvent {
  if ((stored.content?.length ?? 0) < LARGE_CONTENT_BYTES) return decodeEvent(stored);
  const event = skimEvent({ position: stored.position, leaf: stored.leaf });
  const isUnwanted = event.type === 'TreeCreated' && isLeftOut(state, event.data.name);
  return isUnwanted ? { ...event, content: { value: null } } : decodeEvent(stored);
}
