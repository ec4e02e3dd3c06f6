// How a rule that stays where it is bears on the node, at its old place or its new one.
import { formatPointer, type Path } from '@docket/json';
import { placesReadBy, type PlaceRead } from '../../rules/expressions/places-read';
import { partCovered } from '../../rules/resources/moved-patterns';

export interface Reach {
  /** A pattern within the node. */
  part: Path;
  /** The parent that its condition sees, if it reads one. */
  sees?: string;
}

export function reachOf(pattern: Path, isFolded: boolean, readsNode: boolean, node: Path): Reach | undefined {
  const part = partCovered(pattern, node, isFolded);
  if (!part) return undefined;
  return readsNode && pattern.length < node.length
    ? { part, sees: formatPointer(node.slice(0, pattern.length)) }
    : { part };
}

export function isSameReach(left: Reach | undefined, right: Reach | undefined): boolean {
  return JSON.stringify(left) === JSON.stringify(right);
}

/** An expression that an earlier release stored may not parse today, and is then taken to read everything. */
export function readsOf(source: string | undefined, variables: readonly string[]): PlaceRead[] {
  try {
    return source === undefined ? [] : placesReadBy(source, variables);
  } catch {
    return variables.map((variable) => ({ variable, pattern: [] }));
  }
}
