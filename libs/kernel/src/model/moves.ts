import type { Payload } from '@docket/events';
import { parsePatch, startsWithPath, type Path } from '@docket/json';

/** An operator's move of a node. `to` is where the node ends up, so it never ends in `-`. */
export interface Move {
  readonly tree: string;
  readonly from: Path;
  readonly to: Path;
}

export interface PastMove extends Move {
  readonly position: number;
}

/** Undefined for any other event. */
export function moveIn({ type, data, content }: Payload): Move | undefined {
  if (type !== 'NodeMoved') return undefined;
  const [operation] = parsePatch(content.patch);
  return operation?.op === 'move' ? { tree: data.tree, from: operation.from, to: operation.path } : undefined;
}

/** Where a place was before the move, if it lies in the moved node. */
export function pathBefore({ from, to }: Move, path: Path): Path | undefined {
  return startsWithPath(path, to) ? [...from, ...path.slice(to.length)] : undefined;
}
