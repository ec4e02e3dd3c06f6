import { Refusal } from '@docket/events';
import { differences, PatchConflictError, Patcher, type Operation, type Path } from '@docket/json';
import type { Grant } from '../model/grant-book';
import { refuseDeeperThan, refuseLargerTreeThan, refuseMoreContainers } from '../model/limits';
import type { Tree, WorkspaceState } from '../model/state';
import type { StepMeter } from '../model/step-meter';
import { OutOfWork } from '../model/work-budget';
import type { Rights } from '../rules/grants/rights';
import { policyOf } from '../rules/policy/compile';
import type { PatchAction } from './action';
import { Denial } from './denial';
import { PatchGrants } from './patch-grants';
import { ProposerView } from './proposer-view';
import { checkTreeRules } from './tree-rules';

/** A patch may handle this many times the tree size limit. Copying and removing in turn could go on. */
const MAX_WORK_IN_TREES = 4;

/** The stages from grants to invariants. The tree is not changed. */
export function judgePatch(
  state: WorkspaceState,
  action: PatchAction,
  rights: Rights,
  meter: StepMeter,
): { grants: Grant[]; changed: Path[] } {
  const tree = state.trees.get(action.tree);
  const patcher = new Patcher(tree?.value ?? null, 'trial', rights.work);
  const view = new ProposerView(action, rights, tree?.value, patcher, meter);
  const grants = new PatchGrants(action, rights, view);

  grants.checkOperations();
  if (!tree) throw new Denial('CONFLICT', `There is no tree ${action.tree}.`);
  action.operations.forEach((operation, index) => {
    grants.checkReadAfterWrites(operation);
    try {
      applyWithinLimits(state, tree, patcher, operation);
    } catch (error) {
      if (!(error instanceof PatchConflictError)) throw error;
      grants.checkBlindOperations(index);
      throw new Denial('CONFLICT', `Operation ${index} (${operation.op}) does not apply: ${error.message}.`);
    }
  });
  const overwrites = grants.blindOverwrites();
  try {
    const changes = differences(tree.value, patcher.root, rights.work);
    grants.checkChanges(changes, overwrites);
    checkCurrent(action, tree);
    const { trees, tiers } = policyOf(state);
    const rules = trees.get(action.tree);
    if (rules) checkTreeRules(rules, changes, view, meter, rights.work);
    // A blind overwrite counts, or skipping a tier would confirm a guess.
    const changed = changes.concat(overwrites).map(({ path }) => path);
    // Routing holds each change against each pattern.
    for (const { match } of tiers.values()) rights.work.spend(match.length * changed.length);
    return { grants: [...grants.used], changed };
  } catch (error) {
    // Here the work depends on whether a guess at a hidden value was right, so the attempt goes on record.
    throw error instanceof OutOfWork && overwrites.length > 0 ? new Denial('ERROR', error.message) : error;
  }
}

function checkCurrent(action: PatchAction, tree: Tree): void {
  if (action.changedAt !== undefined) {
    const problem = `A value that it touches changed while it waited, at position ${action.changedAt}.`;
    throw new Denial('CONFLICT', `${problem} Read the tree again.`);
  }
  if (action.baseVersion !== undefined && action.baseVersion !== tree.version) {
    const versions = `at version ${tree.version}, not ${action.baseVersion}`;
    throw new Denial('CONFLICT', `The tree ${action.tree} is ${versions}. Read it again.`);
  }
}

function applyWithinLimits(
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
