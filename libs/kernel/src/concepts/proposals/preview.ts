import {
  cloneJson,
  differences,
  formatPointer,
  jsonBytes,
  materialize,
  nodeAt,
  parsePatch,
  PatchConflictError,
  Patcher,
  type Json,
  type JsonNode,
} from '@docket/json';
import type { WorkspaceState } from '../../model/state';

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
  stale: boolean;
}

/** What a pending patch would change if it were approved now. */
export function previewOf(state: WorkspaceState, proposal: number): Preview {
  const { data, content } = state.undecided.get(proposal) ?? {};
  const { value: tree, version } = state.trees.get(data?.tree ?? '') ?? {};
  const stale = state.pending.get(proposal)?.wait?.changedAt !== undefined;
  if (tree === undefined || stale) return { changes: [], changeCount: 0, stale };

  const patcher = new Patcher(tree);
  try {
    for (const operation of parsePatch(content?.patch)) patcher.apply(operation);
  } catch (error) {
    if (error instanceof PatchConflictError) return { changes: [], changeCount: 0, stale: true };
    throw error;
  }
  const found = differences(tree, patcher.root);
  const changes = found.slice(0, MAX_CHANGES).map(({ path }) => ({
    path: formatPointer(path),
    before: { ...shown(nodeAt(tree, path)), version },
    after: shown(nodeAt(patcher.root, path)),
  }));
  return { changes, changeCount: found.length, stale };
}

function shown(node: JsonNode | undefined): Shown {
  if (node === undefined) return { exists: false, tooLarge: false };
  const value = materialize(node);
  const tooLarge = jsonBytes(value) > MAX_VALUE_BYTES;
  return { exists: true, value: tooLarge ? undefined : cloneJson(value), tooLarge };
}
