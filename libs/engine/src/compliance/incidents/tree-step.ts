import type { TreeStep, TreeValue } from '@docket/contract';
import {
  cloneJson,
  differences,
  formatPointer,
  nodeAt,
  parsePatch,
  Patcher,
  type Json,
  type Path,
} from '@docket/json';
import type { WorkspaceState } from '@docket/kernel';

const MAX_CHANGES = 100;
const MAX_BYTES = { whole: 64 * 1024, change: 4 * 1024 };

/**
 * Looks at a tree before a step, and gives a function that completes the picture once the step is folded.
 * It costs what the patch touches, whatever the size of the tree.
 */
export function watchTree(
  state: WorkspaceState,
  name: string,
  path: Path,
  patch: Json | undefined,
): () => TreeStep {
  const look = (at: Path, maxBytes: number): TreeValue => {
    const tree = state.trees.get(name);
    const node = nodeAt(tree?.value, at);
    const isWhole = at.length === 0 && tree !== undefined;
    const tooLarge = isWhole ? tree.bytes > maxBytes : node !== undefined && bytesLeft(node, maxBytes) < 0;
    const value = node === undefined || tooLarge ? null : cloneJson(node);
    return { exists: node !== undefined, value, tooLarge, version: tree?.version };
  };
  const changed = changedPaths(state.trees.get(name)?.value, patch);
  const changes = changed.slice(0, MAX_CHANGES).map((at) => ({ at, before: look(at, MAX_BYTES.change) }));
  const before = look(path, MAX_BYTES.whole);
  return () => ({
    name,
    before,
    after: look(path, MAX_BYTES.whole),
    changes: changes.map(({ at, before }) => ({
      path: formatPointer(at),
      before,
      after: look(at, MAX_BYTES.change),
    })),
    changeCount: changed.length,
  });
}

function changedPaths(value: Json | undefined, patch: Json | undefined): Path[] {
  if (value === undefined || patch === undefined) return [];
  const patcher = new Patcher(value);
  for (const operation of parsePatch(patch)) patcher.apply(operation);
  return differences(value, patcher.root).map(({ path }) => path);
}

/** About what remains of a budget after the value; it stops reading once that is below zero. */
function bytesLeft(value: Json, budget: number): number {
  if (typeof value !== 'object' || value === null) return budget - String(value).length - 3;
  let left = budget - 2;
  for (const [key, child] of Array.isArray(value) ? value.entries() : entriesOf(value)) {
    left = bytesLeft(child, left - (typeof key === 'string' ? key.length + 3 : 0));
    if (left < 0) break;
  }
  return left;
}

function* entriesOf(object: Record<string, Json>): Generator<[string, Json]> {
  for (const key of Object.keys(object)) yield [key, object[key] as Json];
}
