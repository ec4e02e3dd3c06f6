// Rights come from today's grants, even over the past. Grants move with their node, so they are moved back for it.
import { formatPointer } from '@docket/json';
import { GrantBook, type Grant } from '../../model/grant-book';
import type { Move } from '../../model/moves';
import type { WorkspaceState } from '../../model/state';
import { movedResource } from '../resources/moved-patterns';
import { WILDCARD } from '../resources/pattern';
import { bearsOn } from '../resources/resource';
import { placesOf } from './rule';
import { granteesOf, type Holder } from './rule-index';

/** The state with a reader's grants on a tree as they apply to what it held at a position. */
export function withGrantsAsAt(
  state: WorkspaceState,
  reader: Holder,
  tree: string,
  position: number,
  time: string,
): WorkspaceState {
  const later = state.moves.get(tree)?.filter((move) => move.position > position) ?? [];
  if (later.length === 0) return state;
  let grants = [...state.grants.heldBy(granteesOf(reader), time)].filter(({ access }) =>
    access.includes('READ'),
  );
  for (const move of later.reverse()) {
    const moved = grants.flatMap((grant) =>
      grant.effect === 'ALLOW' ? allowBefore(grant, move) : [grant, ...denialsBefore(grant, move)],
    );
    grants = distinct(moved);
  }
  // A DENY that now stands at two places needs two ids.
  const numbered = grants.map((grant, index) =>
    grant.effect === 'DENY' && grant !== state.grants.get(grant.id) ? { ...grant, id: -1 - index } : grant,
  );
  return { ...state, grants: new GrantBook(numbered) };
}

/** Or else moves to and fro would multiply the DENYs. */
function distinct(grants: Grant[]): Grant[] {
  const seen = new Set<string>();
  return grants.filter(({ id, resource, when }) => {
    const key = JSON.stringify([id, resource, when]);
    return !seen.has(key) && seen.add(key);
  });
}

function allowBefore(grant: Grant, move: Move): Grant[] {
  // One that names the old place today was given for another node.
  if (movedResource(grant.resource, move, false) !== undefined) return [];
  const resource = movedResource(grant.resource, { ...move, from: move.to, to: move.from }, false);
  if (resource === undefined) return [grant];
  return move.from.every(canBeNamed) ? [{ ...grant, resource }] : [];
}

/** Whatever it hides of the node today, it hides at the old place too. */
function denialsBefore(grant: Grant, { tree, from, to }: Move): Grant[] {
  return placesOf(grant).flatMap((place) => {
    if (place.kind !== 'tree' || !bearsOn(place, { tree, path: to })) return [];
    const { length } = place.pattern;
    const isAtSameDepth = from.length === to.length || length <= Math.min(from.length, to.length);
    if (isAtSameDepth && bearsOn(place, { tree, path: from })) return [];
    const pattern = [
      ...from.map((key) => (canBeNamed(key) ? key : WILDCARD)),
      ...place.pattern.slice(to.length),
    ];
    // A condition on a parent has no such parent to look at.
    const when = length < to.length ? undefined : grant.when;
    return { ...grant, resource: `tree:${tree}${formatPointer(pattern)}`, when };
  });
}

function canBeNamed(key: string): boolean {
  return key !== '' && !key.includes(WILDCARD);
}
