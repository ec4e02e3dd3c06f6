import { timingSafeEqual } from 'node:crypto';
import { UnreadableEventError, type StoredEvent } from '@docket/events';
import { FrozenJson, type Json } from '@docket/json';
import {
  emptyState,
  flattenState,
  leftOutTree,
  restoreState,
  RULES_VERSION,
  STATE_FORMAT,
  type Tree,
} from '@docket/kernel';
import { HASH_BYTES, hashLeaf, MerkleFrontier } from '@docket/proof';
import { Fold } from './fold';
import { LineReader, type TreeToSave } from './saved-trees';
import type { Signer } from './signer';
import { pack, sizeOfPart, SnapshotParts, unpack } from './snapshot-parts';
import type { LedgerReader, WorkspaceStore } from './store';

/** Raise this whenever a snapshot is laid out otherwise. */
const LAYOUT = 2;
const LARGE_TAIL_BYTES = 8 * 1024 * 1024;
/** Owns the lines of all but the trees' values. No tree can have this name. */
const STATE = '';

/** The trees whose values a fold holds. */
export type WantedTrees = readonly string[] | 'all';

/** A snapshot's own row. */
interface Header {
  subtrees: string[];
  /** Those of the state, in which each tree stands as a `TreeEntry`. */
  parts: string[];
}

type TreeEntry = Omit<TreeToSave, 'lines'>;

/**
 * Caches of the fold. One that cannot be authenticated, or does not fit the ledger, is passed over. Trees lie apart
 * from the rest of the state, so a snapshot writes only what has changed in them, and a load reads only those it wants.
 */
export class Snapshots {
  /** The sizes of those that were passed over, by erasure. The next snapshot prunes them. */
  private readonly unusable = new Map<number, Set<number>>();
  /** How many are being written. Each holds a copy of its state, so no second one is due meanwhile. */
  private saving = 0;

  constructor(
    private readonly store: WorkspaceStore,
    private readonly signer: Signer,
    private readonly everyEvents: number,
  ) {}

  /** Never before the ledger has grown by twice what each snapshot repeats, so the cost per event is bounded. */
  isDue({ sinceSnapshot: { events, bytes }, snapshotBytes }: Fold): boolean {
    return (
      this.saving === 0 &&
      (events >= this.everyEvents || bytes >= LARGE_TAIL_BYTES) &&
      bytes >= 2 * snapshotBytes
    );
  }

  /** Of the fold as it is at the call, which must be committed. The caller may go on adding to it, unless it `staysStill`. */
  async save(fold: Fold, { staysStill = false }: { staysStill?: boolean } = {}): Promise<void> {
    const { size, erasure, lastLeaf = '', savedTrees, sinceSnapshot } = fold;
    const subtrees = fold.tree.subtrees.map((node) => node.toString('base64'));
    const earlierParts = savedTrees.parts();
    const trees = savedTrees.take(fold.state.trees);
    const flat = flattenState({ ...fold.state, trees: new Map() }, staysStill);
    fold.sinceSnapshot = { events: 0, bytes: 0 };
    this.saving++;
    try {
      if (!(await this.areKept(erasure, earlierParts))) {
        // So the next is due at once, and stores every tree whole.
        fold.sinceSnapshot.events += sinceSnapshot.events;
        fold.sinceSnapshot.bytes += sinceSnapshot.bytes;
        return savedTrees.forgetAll();
      }
      const parts = new SnapshotParts(this.store.snapshots, this.signer, erasure);
      await parts.write(
        size,
        trees.map(({ name, lines, chain }) => ({ name, lines, parts: chain.parts })),
      );
      const entries = trees.map(({ name, tree, chain }): TreeEntry => ({ name, tree, chain }));
      const lines = new FrozenJson({ ...flat, trees: entries } as unknown as Json).slices();
      const header: Header = { subtrees, parts: [] };
      fold.snapshotBytes = await parts.write(size, [{ name: STATE, lines, parts: header.parts }]);
      const packed = await pack(JSON.stringify(header));
      const body = Buffer.concat([this.authenticate(erasure, lastLeaf, packed), packed]);
      await this.store.snapshots.save(erasure, size, body);
      this.unusable.get(erasure)?.delete(size);
      // Parts beyond the last snapshot may be of one that another server is still writing.
      await this.store.snapshots.removeStrayParts(erasure, size - sinceSnapshot.events);
    } catch (error) {
      savedTrees.forgetAll();
      throw error;
    } finally {
      this.saving--;
    }
  }

  /** The latest usable fold of at most `maxSize` events; an empty one if there is none. */
  async load(maxSize: number, wanted: WantedTrees, reader: LedgerReader = this.store): Promise<Fold> {
    const erasure = await this.latestErasure();
    const onlyTrees = wanted === 'all' ? undefined : new Set(wanted);
    for (let found = await this.store.snapshots.find(erasure, maxSize); found;) {
      const { size, body } = found;
      const last = await eventAt(reader, size - 1);
      const [mac, packed] = [body.subarray(0, HASH_BYTES), body.subarray(HASH_BYTES)];
      const isAuthentic =
        last &&
        mac.length === HASH_BYTES &&
        timingSafeEqual(mac, this.authenticate(erasure, last.leaf, packed));
      const fold = isAuthentic && (await this.open(erasure, packed, last.leaf, onlyTrees));
      if (fold) return fold;
      if (last) this.noteUnusable(erasure, size);
      found = await this.store.snapshots.find(erasure, size - 1);
    }
    return new Fold(erasure, { ...emptyState(), ...(onlyTrees && { onlyTrees }) });
  }

  /** A fold that was begun under another erasure holds content that is gone. */
  async latestErasure(): Promise<number> {
    return (await this.store.erasures.latest())?.id ?? 0;
  }

  private async open(
    erasure: number,
    packed: Buffer,
    lastLeaf: string,
    onlyTrees: ReadonlySet<string> | undefined,
  ): Promise<Fold | undefined> {
    const header = JSON.parse(await unpack(packed)) as Header;
    const parts = new SnapshotParts(this.store.snapshots, this.signer, erasure);
    const rest = new LineReader(STATE, header.parts);
    const { bytes, lost } = await parts.read([rest]);
    if (lost !== undefined) return undefined;

    const flat = rest.value as unknown as { trees: TreeEntry[] };
    const wanted = flat.trees.filter(({ name }) => onlyTrees?.has(name) ?? true);
    const readers = new Map(wanted.map(({ name, chain }) => [name, new LineReader(name, chain.parts)]));
    const { lost: lostOfTree } = await parts.read([...readers.values()]);
    // Otherwise later snapshots would go on building on it.
    if (lostOfTree !== undefined) return void this.noteUnusable(erasure, sizeOfPart(lostOfTree));

    const trees = flat.trees.map(({ name, tree }): [string, Tree] => {
      const read = readers.get(name);
      return [name, read ? { value: read.value, ...tree } : leftOutTree(name)];
    });
    const state = restoreState({ ...flat, trees, ...(onlyTrees && { onlyTrees }) });
    const subtrees = header.subtrees.map((node) => Buffer.from(node, 'base64'));
    const fold = new Fold(erasure, state, new MerkleFrontier(state.size, subtrees), lastLeaf, bytes);
    for (const { name, chain } of wanted) fold.savedTrees.remember(name, chain);
    return fold;
  }

  private noteUnusable(erasure: number, size: number): void {
    this.unusable.set(erasure, (this.unusable.get(erasure) ?? new Set<number>()).add(size));
  }

  /** Prunes first, since what an unusable snapshot wrote goes with it. Someone may also have emptied a table. */
  private async areKept(erasure: number, parts: Set<string>): Promise<boolean> {
    const unusable = this.unusable.get(erasure) ?? [];
    this.unusable.delete(erasure);
    for (const size of unusable) await this.store.snapshots.remove(erasure, size);
    if (parts.size === 0) return true;
    const kept = new Set(
      await this.store.snapshots.partsOf(erasure, [...new Set([...parts].map(sizeOfPart))]),
    );
    return [...parts].every((id) => kept.has(id));
  }

  /** The last leaf names the workspace and the position, so a snapshot is good in one place only. */
  private authenticate(erasure: number, lastLeaf: string, packed: Buffer): Buffer {
    const versions = Buffer.from(`${LAYOUT}/${STATE_FORMAT}/${RULES_VERSION}/${erasure}\n`);
    return this.signer.mac('snapshot', Buffer.concat([versions, hashLeaf(lastLeaf), packed]));
  }
}

/** If it is damaged, folding from further back finds that, and serves what lies before it. */
async function eventAt(reader: LedgerReader, position: number): Promise<StoredEvent | undefined> {
  try {
    return (await reader.read(position, position + 1))[0];
  } catch (error) {
    if (error instanceof UnreadableEventError) return undefined;
    throw error;
  }
}
