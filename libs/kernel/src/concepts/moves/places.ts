// Whether a move makes sense in its tree, whatever the rules say.
import { refusalAbout } from '@docket/events';
import {
  formatPointer,
  isJsonObject,
  nodeAt,
  parseArrayIndex,
  startsWithPath,
  type Json,
  type Path,
} from '@docket/json';
import type { Move } from '../../model/moves';
import type { WorkspaceState } from '../../model/state';
import { KeySpellings } from '../../rules/resources/key-spellings';
import { foldName } from '../../rules/resources/names';
import { liesAlong, matchesBeneath } from '../../rules/resources/pattern';

/** A move that its tree allows. */
export interface PlacedMove extends Move {
  /** The tree before it. */
  readonly root: Json;
  /** The array that it leaves, if later elements then close the gap. */
  readonly shifted?: Path;
}

export function placeMove(tree: string, root: Json, from: Path, given: Path): PlacedMove {
  const name = (path: Path): string => placeName(tree, path);
  if (from.length === 0) throw refusalAbout('from', 'BAD_INPUT', 'A whole tree cannot be moved.');
  if (nodeAt(root, from) === undefined)
    throw refusalAbout('from', 'NOT_FOUND', `There is nothing at ${name(from)} to move.`);
  if (startsWithPath(given, from))
    throw refusalAbout('to', 'BAD_INPUT', `${name(from)} cannot be moved onto or into itself.`);
  if (nodeAt(root, given) !== undefined)
    throw refusalAbout('to', 'CONFLICT', `${name(given)} already exists, and a move never overwrites.`);

  const to = placeInParent(tree, root, given);
  const array = from.slice(0, -1);
  const siblings = nodeAt(root, array);
  if (!Array.isArray(siblings)) return { tree, from, to, root };
  const index = Number(from.at(-1));
  if (startsWithPath(to, array) && Number(to[array.length]) > index) {
    const problem = `${name(to)} lies further along the array that the node leaves, whose indexes would shift.`;
    throw refusalAbout('to', 'BAD_INPUT', problem);
  }
  return { tree, from, to, root, shifted: index < siblings.length - 1 ? array : undefined };
}

function placeInParent(tree: string, root: Json, to: Path): Path {
  const parentPath = to.slice(0, -1);
  const [parent, name] = [nodeAt(root, parentPath), placeName(tree, parentPath)];
  if (parent === undefined)
    throw refusalAbout(
      'to',
      'NOT_FOUND',
      `There is no ${name} to move it into. Add that first, with a repair.`,
    );
  if (isJsonObject(parent)) return to;
  if (!Array.isArray(parent))
    throw refusalAbout('to', 'CONFLICT', `${name} is neither an object nor an array.`);
  if (![String(parent.length), '-'].includes(to.at(-1) ?? ''))
    throw refusalAbout(
      'to',
      'BAD_INPUT',
      `${name} is an array, so a node can only go to its end. Write /- for that.`,
    );
  return [...parentPath, String(parent.length)];
}

export function placeName(tree: string, path: Path): string {
  return `tree:${tree}${formatPointer(path)}`;
}

/** Whether a pattern names, by its index, an element that the move shifts. */
export function namesShifted(pattern: Path, { from, shifted }: PlacedMove, isFolded: boolean): boolean {
  if (!shifted || !liesAlong(pattern, shifted, isFolded)) return false;
  return (parseArrayIndex(pattern[shifted.length] ?? '') ?? -1) >= Number(from.at(-1));
}

/** Another node that a restriction on either place binds too, since it binds every spelling. */
export function otherSpelling(
  { trees }: WorkspaceState,
  { tree, root, from, to }: PlacedMove,
): string | undefined {
  const twin = [...trees.keys()].find((name) => name !== tree && foldName(name) === foldName(tree));
  if (twin !== undefined) return placeName(twin, []);
  const other = [from, to]
    .flatMap((path) => matchesBeneath(path.map(foldName), [], root, undefined, undefined, new KeySpellings()))
    .find((path) => formatPointer(path) !== formatPointer(from));
  return other && placeName(tree, other);
}

/** The keys in which the two places differ, folded. */
export function differingKeys({ from, to }: Move): string[] {
  const depth = from.findIndex((key, index) => key !== to[index]);
  const [old, now] = [from.slice(depth), to.slice(depth)];
  while (old.length > 0 && old.at(-1) === now.at(-1)) [old, now].forEach((keys) => keys.pop());
  return [...old, ...now].map(foldName);
}
