import {
  decodeEvent,
  storedSize,
  UnreadableEventError,
  type LedgerEvent,
  type StoredEvent,
} from '@docket/events';
import {
  emptyState,
  evolve,
  isLeftOut,
  leftOutTree,
  listenToPatches,
  patchAppliedBy,
  RULES_VERSION,
  treeWriteBy,
  type WorkspaceState,
} from '@docket/kernel';
import { hashLeaf, MerkleFrontier } from '@docket/proof';
import { SavedTrees } from './saved-trees';
import { TreeJournal } from './tree-journal';
import type { TreeTap } from './tree-tap';

/** The kernel's state and the Merkle tree, after the same events. */
export class Fold {
  /** What a restart would have to fold again. */
  sinceSnapshot = { events: 0, bytes: 0 };
  readonly savedTrees = new SavedTrees();
  journal = new TreeJournal();
  readonly taps = new Set<TreeTap>();

  constructor(
    /** The id of the latest erasure that its content reflects, or 0. */
    readonly erasure: number = 0,
    readonly state: WorkspaceState = emptyState(),
    readonly tree: MerkleFrontier = new MerkleFrontier(),
    public lastLeaf?: string,
    /** The size of the last snapshot without its trees, before compression. */
    public snapshotBytes: number = 0,
  ) {
    listenToPatches(state, (...patch) => this.journal.notePatch(...patch));
  }

  get size(): number {
    return this.state.size;
  }

  add(
    stored: StoredEvent,
    event: LedgerEvent = decodeEvent(stored),
    onSubtree?: (root: Buffer, leaves: number) => void,
  ): void {
    if (event.type === 'RulesAdopted' && event.data.version > RULES_VERSION) {
      const problem = `adopts version ${event.data.version} of the kernel's rules, which this release does not know`;
      throw new UnreadableEventError(stored.position, problem);
    }
    try {
      this.evolve(event);
    } catch (error) {
      // The cause stays out of the message, since it may quote content.
      throw Object.assign(new UnreadableEventError(stored.position, 'does not fit the events before it'), {
        cause: error,
      });
    }
    this.tree.append(hashLeaf(stored.leaf), onSubtree);
    this.lastLeaf = stored.leaf;
    this.sinceSnapshot.events++;
    this.sinceSnapshot.bytes += storedSize(stored);
  }

  /** For a fold that is about to be replaced, so that memory never holds the bulk of it and of its successor too. */
  dropBulk(): void {
    const { trees } = this.state;
    const { sessions, budgets } = emptyState();
    Object.assign(this.state, { sessions, budgets });
    for (const name of trees.keys()) trees.set(name, leftOutTree(name));
  }

  private evolve(event: LedgerEvent): void {
    const { state, savedTrees } = this;
    const applied = patchAppliedBy(state, event);
    const before = applied && !isLeftOut(state, applied.tree) && state.trees.get(applied.tree);
    if (before) savedTrees.beforePatch(applied.tree, before, applied.patch);
    this.journal.begin(event);
    for (const tap of this.taps) {
      const write = tap.tree === applied?.tree && treeWriteBy(state, event);
      if (write) tap.note(write);
    }
    evolve(state, event);
    const after = before && state.trees.get(applied.tree);
    if (after && after !== before) savedTrees.afterPatch(applied.tree, after, applied.patch);
  }
}
