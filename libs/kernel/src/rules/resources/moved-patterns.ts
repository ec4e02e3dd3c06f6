// What a move means for a pattern.
import { formatPointer, parsePointer, startsWithPath, type Path } from '@docket/json';
import type { Move } from '../../model/moves';
import { foldName } from './names';
import { liesAlong, WILDCARD } from './pattern';

/**
 * The pattern at the node's new place, if it names the node or a place in it. A restriction names it in any spelling,
 * and so needs no change where only the spelling does.
 */
export function movedPattern(pattern: Path, { from, to }: Move, isRestriction: boolean): Path | undefined {
  const spell = (path: Path): Path => (isRestriction ? path.map(foldName) : path);
  if (spell(from).includes(WILDCARD) || !startsWithPath(spell(pattern), spell(from))) return undefined;
  if (formatPointer(spell(from)) === formatPointer(spell(to))) return undefined;
  return [...to, ...pattern.slice(from.length)];
}

/** The same for a resource as it is written. One on every tree names no node of any. */
export function movedResource(text: string, move: Move, isRestriction: boolean): string | undefined {
  const tree = `tree:${move.tree}`;
  const written = text.startsWith(`${tree}/`) ? parsePointer(text.slice(tree.length)) : undefined;
  const pattern = written && movedPattern(written, move, isRestriction);
  return pattern && tree + formatPointer(pattern);
}

/** The part of a node that a pattern covers, as a pattern within the node. Undefined if it covers none of it. */
export function partCovered(pattern: Path, node: Path, isFolded: boolean): Path | undefined {
  return liesAlong(pattern, node, isFolded) ? pattern.slice(node.length) : undefined;
}

/** Whether all that the inner pattern covers falls under the outer one. */
export function includesPattern(outer: Path, inner: Path): boolean {
  return outer.length <= inner.length && liesAlong(outer, inner);
}
