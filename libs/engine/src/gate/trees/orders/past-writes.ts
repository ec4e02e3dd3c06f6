// Builds the kernel's undo log from the stored ledger.
import { decodeEvent } from '@docket/events';
import { evolve, requireTree, treeWriteBy, UndoLog, type WorkspaceState } from '@docket/kernel';
import { runSteps } from '@docket/ledger';
import { revertsIn } from '../../../core/reading/reverts';
import type { Workspace } from '../../../core/workspaces/workspaces';

/** What a log must know to undo some proposals. */
export interface Reach {
  /** The earliest of `named`. */
  from: number;
  /** Those proposals, and all that the reverts since then name. */
  named: Set<number>;
  /** Those that a revert has undone wholly. */
  undone: Set<number>;
}

/** `earliest` is as far back as it must reach at least. */
export async function reachOf(
  workspace: Workspace,
  tree: string,
  proposals: Iterable<number>,
  earliest: number,
  size: number,
): Promise<Reach> {
  const reach: Reach = { from: earliest, named: new Set(), undone: new Set() };
  const name = (proposal: number): void => {
    reach.named.add(proposal);
    reach.from = Math.min(reach.from, proposal);
  };
  for (const proposal of proposals) name(proposal);
  for await (const { data } of revertsIn(workspace, tree, size, () => reach.from)) {
    const conflicted = new Set(data.conflicted);
    for (const proposal of [...data.reverted, ...conflicted]) name(proposal);
    for (const proposal of data.reverted) if (!conflicted.has(proposal)) reach.undone.add(proposal);
  }
  return reach;
}

export class PastWrites {
  private constructor(
    private readonly workspace: Workspace,
    private readonly tree: string,
    private readonly state: WorkspaceState,
    readonly log: UndoLog,
  ) {}

  static async begin(
    workspace: Workspace,
    tree: string,
    { from, named }: Reach,
    maxBytes?: number,
  ): Promise<PastWrites> {
    const state = await workspace.ledger.history.stateAt(from, [tree]);
    const log = new UndoLog(requireTree(state, tree).value, named, maxBytes);
    // The log has the tree's value from here on, and the state only says who writes.
    return new PastWrites(workspace, tree, Object.assign(state, { onlyTrees: new Set<string>() }), log);
  }

  /** Whether an erasure has changed any of the tree's writes so far. */
  get isErased(): boolean {
    return this.state.erasedTrees.includes(this.tree);
  }

  async follow(size: number, pause: () => Promise<void>): Promise<void> {
    const { state, log } = this;
    for await (const page of this.workspace.ledger.history.scan(state.size, size)) {
      for (const stored of page) {
        const event = decodeEvent(stored);
        const write = treeWriteBy(state, event);
        evolve(state, event);
        if (write?.tree === this.tree) await runSteps(log.add(write));
      }
      await pause();
    }
  }
}
