import type { DataOf, LedgerEvent } from '@docket/events';
import { cloneJson } from '@docket/json';
import { treeWriteBy } from '../concepts/trees/tree-write';
import type { WorkspaceState } from '../model/state';
import { UndoLog } from '../undo/undo-log';

interface Watched {
  named: Set<number>;
  /** Of the first proposal that is named, and of the last revert. */
  from: number;
  to: number;
  log?: UndoLog;
}

/**
 * Works each revert of a whole ledger out again, in one pass. It must be told of them all beforehand, so that it
 * keeps only the patches that will be undone.
 */
export class RevertAudit {
  /** The positions of those that undid anything else than they say. In a tree that an erasure has changed, none counts. */
  readonly misfits: number[] = [];
  private readonly trees = new Map<string, Watched>();

  expect(position: number, { tree, reverted, conflicted }: DataOf<'PatchesReverted'>): void {
    const watched = this.trees.get(tree) ?? { named: new Set<number>(), from: position, to: position };
    this.trees.set(tree, watched);
    watched.to = position;
    for (const proposal of [...reverted, ...conflicted]) {
      watched.named.add(proposal);
      watched.from = Math.min(watched.from, proposal);
    }
  }

  /** Call with each event before it is folded. */
  feed(state: WorkspaceState, event: LedgerEvent): void {
    const write = this.trees.size > 0 ? treeWriteBy(state, event) : undefined;
    const watched = write && this.trees.get(write.tree);
    if (!watched || event.position < watched.from) return;
    const log = (watched.log ??= new UndoLog(
      cloneJson(state.trees.get(write.tree)?.value ?? null),
      watched.named,
    ));
    Array.from(log.add(write));
    const isExcused = event.erased !== undefined || state.erasedTrees.includes(write.tree);
    if (log.misfits.at(-1) === event.position && !isExcused) this.misfits.push(event.position);
    if (event.position === watched.to) this.trees.delete(write.tree);
  }
}
