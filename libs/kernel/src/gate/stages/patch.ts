import { Refusal } from '@docket/events';
import { differences, formatPointer, PatchConflictError, type Operation, type Patcher } from '@docket/json';
import { refuseDeeperThan, refuseLargerTreeThan, refuseMoreContainers } from '../../model/limits';
import type { Tree, WorkspaceState } from '../../model/state';
import type { GateContext } from '../context/context';
import { Denial, plainly } from '../context/denial';

/** A patch may handle this many times the tree size limit. Copying and removing in turn could go on. */
const MAX_WORK_IN_TREES = 4;

/** Applies a patch to the overlay, and works out what it changes. */
export function applyPatch({ state, patch, work }: GateContext): void {
  if (!patch) return;
  const { action, tree, grants, escapes, view } = patch;
  if (!tree) throw new Denial('PATCH', 'CONFLICT', `There is no tree ${action.tree}.`);
  action.operations.forEach((operation, index) => {
    // Whether an operation applies says what the tree holds, so grants keep that from those who may not read it.
    grants.checkReadAfterWrites(operation);
    try {
      escapes.watch(operation, index, () => applyWithinLimits(state, tree, view.patcher, operation));
    } catch (error) {
      if (!(error instanceof PatchConflictError)) throw error;
      grants.checkBlindOperations(index);
      const problem = `Operation ${index} (${operation.op}) does not apply: ${error.message}.`;
      throw new Denial('PATCH', 'CONFLICT', problem, { path: plainly(formatPointer(error.path)) });
    }
  });
  patch.blindOverwrites = grants.blindOverwrites();
  patch.changes = differences(tree.value, view.after, work);
}

export function applyWithinLimits(
  { limits }: WorkspaceState,
  tree: Tree,
  patcher: Patcher,
  operation: Operation,
): void {
  patcher.apply(operation);
  // A tree that is over a lowered limit may still shrink.
  if (patcher.growthBytes > 0) refuseLargerTreeThan(limits.treeBytes, tree.bytes + patcher.growthBytes);
  if (patcher.growthContainers > 0)
    refuseMoreContainers(limits.treeBytes, tree.containers + patcher.growthContainers);
  refuseDeeperThan(limits.jsonDepth, patcher.depth, 'The tree');
  if (patcher.handledBytes > MAX_WORK_IN_TREES * limits.treeBytes) {
    throw new Refusal(
      'TOO_LARGE',
      `The patch handles over ${MAX_WORK_IN_TREES} times the tree size limit. Split it.`,
    );
  }
}
