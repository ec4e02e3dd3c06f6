import type { TreeStep, TreeValue } from '@docket/contract';
import { differences, formatPointer, nodeAt, parsePatch, Patcher, type Json, type Path } from '@docket/json';
import type { WorkspaceState } from '@docket/kernel';
import { MAX_CHANGE_BYTES, shownValue } from '../../core/reading/tree-values';

const MAX_CHANGES = 100;
const MAX_BYTES = { whole: 64 * 1024, change: MAX_CHANGE_BYTES };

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
    const isTooLarge = at.length === 0 && tree !== undefined && tree.bytes > maxBytes;
    const shown = isTooLarge
      ? { exists: true, value: null, tooLarge: true }
      : shownValue(nodeAt(tree?.value, at), at.length === 0 ? Infinity : maxBytes);
    return { ...shown, version: tree?.version };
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
