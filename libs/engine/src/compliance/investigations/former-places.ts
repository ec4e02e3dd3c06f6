// A node's past lies at the places that operators have moved it from.
import { pathBefore, type PastMove } from '@docket/kernel';
import type { TreePlace } from './value-watch';

/** Where a node was, from the position `from` until the ledger had the size `to`. */
export interface Stay {
  place: TreePlace;
  /** That of the move that brought it there, or 0. */
  from: number;
  to: number;
}

/** Of the node that is at a place when the ledger has this size, newest first. `moves` are its tree's. */
export function staysOf(moves: readonly PastMove[], place: TreePlace, size: number): Stay[] {
  const stays: Stay[] = [];
  let [{ path }, to] = [place, size];
  for (const move of moves.toReversed()) {
    const former = move.position < to ? pathBefore(move, path) : undefined;
    if (!former) continue;
    stays.push({ place: { ...place, path }, from: move.position, to });
    [path, to] = [former, move.position];
  }
  return [...stays, { place: { ...place, path }, from: 0, to }];
}

/** The one that holds the last event before the ledger had this size. */
export function stayBefore(stays: Stay[], size: number): Stay {
  return stays.find(({ from }) => from < size || from === 0) as Stay;
}
