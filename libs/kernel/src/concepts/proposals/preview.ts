// A patch's before and after.
import {
  cloneJson,
  differences,
  formatPointer,
  jsonBytes,
  materialize,
  nodeAt,
  PatchConflictError,
  Patcher,
  type Json,
  type JsonNode,
  type Operation,
  type Path,
} from '@docket/json';
import type { Submitted } from '../../model/pending-proposal';
import { readsEverything } from '../../model/permissions';
import type { Tree, WorkspaceState } from '../../model/state';
import { OutOfWork, WorkBudget } from '../../model/work-budget';
import { isHiddenIn, operationsIn, pathsOf } from '../../rules/grants/hidden-patch';
import { mayReadAll, type TreeReader } from '../../rules/grants/visible';

const MAX_CHANGES = 200;
const MAX_VALUE_BYTES = 4096;

interface Shown {
  exists: boolean;
  value?: Json;
  tooLarge: boolean;
  version?: number;
}

export interface Preview {
  changes: { path: string; before: Shown; after: Shown }[];
  changeCount: number;
  applies: boolean;
  stale: boolean;
}

interface PreviewReader extends TreeReader {
  /** A patch that was put to reviewers shows them what it overwrites, with no grant. */
  isAsked: boolean;
}

/** What a patch changes in a tree, of today or of the past. Nothing if it is malformed, or not for this reader. */
export function previewOf(submitted: Submitted, tree: Tree, reader: PreviewReader): Preview | undefined {
  const { state, principal, isAsked } = reader;
  const operations = operationsIn(submitted.content.patch);
  if (!operations) return undefined;
  // Otherwise an agent could show a reviewer any place, by naming it in a patch that is denied.
  const mayRead = (paths: Path[]): boolean =>
    isAsked || readsEverything(principal) || mayReadAll(submitted.data.tree ?? '', tree, paths, reader);
  if (!mayRead(operations.flatMap(pathsOf))) return undefined;

  const trial = tryPatch(tree, operations, state.limits);
  const isOvertaken = state.pending.get(submitted.position)?.wait?.changedAt !== undefined;
  const stale = state.undecided.has(submitted.position) && (isOvertaken || !trial);
  if (!trial) return { changes: [], changeCount: 0, applies: false, stale };
  if (!mayRead(trial.changed) || isHiddenIn(tree.value, submitted, reader)) return undefined;
  const changes = trial.changed.slice(0, MAX_CHANGES).map((path) => ({
    path: formatPointer(path),
    before: { ...shown(nodeAt(tree.value, path)), version: tree.version },
    after: shown(nodeAt(trial.root, path)),
  }));
  return { changes, changeCount: trial.changed.length, applies: true, stale };
}

/** A denied patch may never have been held to the limits. */
function tryPatch(
  { value, bytes }: Tree,
  operations: Operation[],
  { treeBytes, jsonDepth }: WorkspaceState['limits'],
): { root: JsonNode; changed: Path[] } | undefined {
  const work = new WorkBudget(treeBytes);
  const patcher = new Patcher(value, 'trial', work);
  try {
    for (const operation of operations) {
      patcher.apply(operation);
      if (bytes + patcher.growthBytes > Math.max(bytes, 2 * treeBytes) || patcher.depth > 2 * jsonDepth)
        return undefined;
    }
    return { root: patcher.root, changed: differences(value, patcher.root, work).map(({ path }) => path) };
  } catch (error) {
    if (error instanceof PatchConflictError || error instanceof OutOfWork) return undefined;
    throw error;
  }
}

function shown(node: JsonNode | undefined): Shown {
  if (node === undefined) return { exists: false, tooLarge: false };
  const value = materialize(node);
  const tooLarge = jsonBytes(value) > MAX_VALUE_BYTES;
  return { exists: true, value: tooLarge ? undefined : cloneJson(value), tooLarge };
}
