// Rights come from today's grants, even over the past. Grants move with their node, so they are moved back for it.
import { formatPointer } from '@docket/json';
import { GrantBook, type Grant } from '../../model/grant-book';
import type { Move } from '../../model/moves';
import type { WorkspaceState } from '../../model/state';
import { movedResource, partCovered } from '../resources/moved-patterns';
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
  let grants = [...state.grants.heldBy(granteesOf(reader), time)].filter(({ access }) => access.includes('READ'));
  let lastId = 0;
  for (const move of later.reverse()) {
    grants = grants.flatMap((grant) =>
      grant.effect === 'ALLOW'
        ? allowBefore(grant, move)
        : [grant, ...denialsBefore(grant, move).map((denial) => ({ ...denial, id: --lastId }))],
    );
  }
  return { ...state, grants: new GrantBook(grants) };
}

/** One that names the old place today was given for another node. */
function allowBefore(grant: Grant, move: Move): Grant[] {
  if (movedResource(grant.resource, move, false) !== undefined) return [];
  if (!movedResource(grant.resource, { ...move, from: move.to, to: [] }, false)) return [grant];
  if (!move.from.every(canBeNamed)) return [];
  const resource = movedResource(grant.resource, { ...move, from: move.to, to: move.from }, false);
  return [{ ...grant, resource: resource ?? grant.resource }];
}

/** Whatever it hides of the node today, it hides at the old place too. */
function denialsBefore(grant: Grant, { tree, from, to }: Move): Grant[] {
  return placesOf(grant).flatMap((place) => {
    if (place.kind !== 'tree' || !bearsOn(place, { tree, path: to })) return [];
    const part = partCovered(place.pattern, to, true) ?? [];
    const isAtBoth = bearsOn(place, { tree, path: from }) && (from.length === to.length || isAbove(place.pattern));
    if (isAtBoth) return [];
    const pattern = [...from.map((key) => (canBeNamed(key) ? key : WILDCARD)), ...part];
    // A condition on a parent has no such parent to look at.
    const when = place.pattern.length < to.length ? undefined : grant.when;
    return { ...grant, resource: `tree:${tree}${formatPointer(pattern)}`, when };
  });

  function isAbove({ length }: readonly string[]): boolean {
    return length <= Math.min(from.length, to.length);
  }
}

function canBeNamed(key: string): boolean {
  return key !== '' && !key.includes(WILDCARD);
}
