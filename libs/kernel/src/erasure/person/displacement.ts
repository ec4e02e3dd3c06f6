// What one operation of a patch does to the places in a tree.
import {
  isArrayNode,
  materialize,
  nodeAt,
  parseArrayIndex,
  PatchConflictError,
  startsWithPath,
  type Json,
  type JsonNode,
  type Operation,
  type Patcher,
  type Path,
} from '@docket/json';

/** A move has both parts, and `put` is then a place in the tree from which `taken` is gone. */
export interface Displacement {
  taken?: { path: Path; isElement: boolean };
  put?: { path: Path; isInserted: boolean; isNew: boolean };
}

export interface Applied extends Displacement {
  /** What was removed or overwritten. */
  old?: JsonNode;
}

/** Applies the operation. Gives undefined if it does not fit the tree. */
export function displace(patcher: Patcher, operation: Operation): Applied | undefined {
  const { op, path } = operation;
  if (op === 'test' || (op === 'move' && startsWithPath(path, operation.from))) return {};
  const isElement = (place: Path): boolean =>
    place.length > 0 && isArrayNode(nodeAt(patcher.root, place.slice(0, -1)));
  const source = op === 'move' ? operation.from : op === 'remove' ? path : undefined;
  const taken = source && { path: source, isElement: isElement(source) };
  const old = nodeAt(patcher.root, path);
  try {
    patcher.apply(operation);
  } catch (error) {
    if (error instanceof PatchConflictError) return undefined;
    throw error;
  }
  if (op === 'remove') return { taken, old };
  const written = patcher.writes.at(-1)?.path ?? path;
  const isInserted = op !== 'replace' && isElement(written);
  // A tree is null until its first value is written.
  const isNew = isInserted || old === undefined || (old === null && path.length === 0);
  return { taken, put: { path: written, isInserted, isNew }, old: isNew ? undefined : old };
}

/** The path once `by` is added to the index of each element from `element` on. */
export function shifted(path: Path, element: Path, by: number): Path {
  const depth = element.length - 1;
  const isBehind =
    startsWithPath(path, element.slice(0, depth)) && Number(path[depth]) >= Number(element[depth]);
  return isBehind ? path.with(depth, String(Number(path[depth]) + by)) : path;
}

export function leadsThroughArray(root: JsonNode | undefined, path: Path): boolean {
  return path.some(
    (key, depth) => parseArrayIndex(key) !== undefined && isArrayNode(nodeAt(root, path.slice(0, depth))),
  );
}

export function valueAt(root: JsonNode | undefined, path: Path = []): Json | undefined {
  const node = nodeAt(root, path);
  return node === undefined ? undefined : materialize(node);
}
