import type { DataOf } from '@docket/events';
import {
  childOf,
  containerBytes,
  formatPointer,
  jsonBytes,
  parsePatch,
  type Json,
  type JsonNode,
  type Path,
} from '@docket/json';
import { isLeftOut } from '../../model/left-out-trees';
import type { PendingProposal, Submitted, Wait } from '../../model/pending-proposal';
import type { WorkspaceState } from '../../model/state';

export function newPending(
  state: WorkspaceState,
  { position, data, content }: Submitted,
  { tiers, invited }: DataOf<'ProposalRouted'>,
): PendingProposal {
  const { agent, tree, drill } = data;
  const wait: Wait = {
    bytes: jsonBytes(content) + containerBytes(content),
    runtime: state.principals.get(agent)?.runtime,
    touches:
      tree === undefined || isLeftOut(state, tree)
        ? undefined
        : { tree, paths: touchedPaths(state.trees.get(tree)?.value, content.patch) },
  };
  return {
    id: position,
    agent,
    isDrill: drill !== undefined,
    tiers,
    invited,
    verdicts: [],
    discounted: [],
    wait,
  };
}

/**
 * Once elements have moved, an index means another one. So a path into an array stands for the whole element,
 * and for the whole array after an operation of the same patch has moved its elements.
 */
function touchedPaths(tree: Json | undefined, patch: Json | undefined): Path[] {
  const shifted = new Set<string>();
  const touch = (path: Path, isInsertionOrRemoval: boolean): Path => {
    const array = firstArrayAbove(tree, path);
    if (!array) return path;
    const key = formatPointer(array);
    const index = path[array.length];
    if (shifted.has(key) && index !== '-') return array;
    if (isInsertionOrRemoval && path.length === array.length + 1 && index !== '-') shifted.add(key);
    return path.slice(0, array.length + 1);
  };
  // Retention may have dropped a patch that was never approved.
  return parsePatch(patch ?? []).flatMap((operation) => [
    ...('from' in operation ? [touch(operation.from, operation.op === 'move')] : []),
    touch(operation.path, operation.op !== 'replace' && operation.op !== 'test'),
  ]);
}

function firstArrayAbove(tree: Json | undefined, path: Path): Path | undefined {
  let node: JsonNode | undefined = tree;
  for (const [depth, segment] of path.entries()) {
    if (Array.isArray(node)) return path.slice(0, depth);
    node = childOf(node, segment);
  }
  return undefined;
}
