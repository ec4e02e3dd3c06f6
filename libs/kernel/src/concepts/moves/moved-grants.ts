// The grants that go with a node, and those that stay and would change someone's access to it.
import type { Access } from '@docket/events';
import { formatPointer, type Path } from '@docket/json';
import { isHeldBy, type Grant } from '../../model/grant-book';
import type { Move } from '../../model/moves';
import type { WorkspaceState } from '../../model/state';
import { isReached, type PlaceRead } from '../../rules/expressions/places-read';
import { placesOf, refusalOfTerms } from '../../rules/grants/rule';
import { granteesOf } from '../../rules/grants/rule-index';
import { includesPattern, movedResource } from '../../rules/resources/moved-patterns';
import { bearsOn } from '../../rules/resources/resource';
import { namesShifted, placeName, type PlacedMove } from './places';
import { isSameReach, reachOf, readsOf, type Reach } from './reach';

export interface MovedGrant {
  grant: Grant;
  /** At the new place. */
  resource: string;
}

/** A grant on the tree, with how it bears on the node before the move and after it. */
interface Bearing {
  grant: Grant;
  pattern: Path;
  reads: PlaceRead[];
  isMoved: boolean;
  before?: Reach;
  after?: Reach;
}

/** In the order of their issue, which decides whose message a proposer gets. */
export function movedGrants(state: WorkspaceState, move: Move, time: string): MovedGrant[] {
  return state.grants.inForce(time).flatMap((grant) => {
    const resource = movedResource(grant.resource, move, grant.effect === 'DENY');
    return resource === undefined ? [] : { grant, resource };
  });
}

/** A sentence for each grant by which someone's access would change. */
export function* accessChanges(state: WorkspaceState, move: PlacedMove, time: string): Generator<string> {
  const bearings = state.grants.inForce(time).flatMap((grant) => bearingsOf(grant, move));
  const byHolder = new Map<string, Bearing[]>();
  for (const bearing of bearings) {
    const key = keyOf(bearing.grant.effect, bearing.grant.to);
    if (!byHolder.get(key)?.push(bearing)) byHolder.set(key, [bearing]);
  }
  const isMadeUp = ({ grant }: Bearing, reach: Reach, side: 'before' | 'after'): boolean => {
    const principal = state.principals.get(grant.to);
    const others = (principal ? granteesOf(principal) : [grant.to]).flatMap((grantee) =>
      (byHolder.get(keyOf(grant.effect, grantee)) ?? []).filter((other) => isHeldBy(other.grant, grantee)),
    );
    return grant.access.every((access) =>
      others.some((other) => standsFor(other.grant, other[side], grant, reach, access)),
    );
  };
  const [from, to] = [placeName(move.tree, move.from), placeName(move.tree, move.to)];

  for (const bearing of bearings) {
    const { grant, pattern, isMoved, before, after } = bearing;
    const name = `Grant ${grant.id} (${grant.effect} ${grant.access.join(', ')} on ${grant.resource} to ${grant.to})`;
    if (isMoved) {
      if (refusalOfTerms(grant)) yield `${name} is no longer valid, and must be written again.`;
    } else if (readsMovedPlace(bearing, move)) {
      yield `${name} has a condition that reads what the move changes: ${grant.when}.`;
    } else if (namesShifted(pattern, move, grant.effect === 'DENY')) {
      yield `${name} names an element by its index, and the move would put another one there.`;
    } else if (!isSameReach(before, after)) {
      const isLost = before !== undefined && !isMadeUp(bearing, before, 'after');
      const isGained = after !== undefined && !isMadeUp(bearing, after, 'before');
      if ((isLost || isGained) && before && after)
        yield `${name} would apply otherwise at ${to} than at ${from}.`;
      else if (isLost) yield `${name} applies at ${from}, and would not at ${to}.`;
      else if (isGained) yield `${name} does not apply at ${from}, and would at ${to}.`;
    }
  }
}

function bearingsOf(grant: Grant, move: PlacedMove): Bearing[] {
  if (!grant.resource.startsWith('tree:')) return [];
  const isFolded = grant.effect === 'DENY';
  return placesOf(grant).flatMap((place) => {
    const paths = [move.shifted ?? move.from, move.to];
    if (place.kind !== 'tree' || !paths.some((path) => bearsOn(place, { tree: move.tree, path }))) return [];
    const { pattern } = place;
    const reads = readsOf(grant.when, ['before', 'after']);
    const isMoved = movedResource(grant.resource, move, isFolded) !== undefined;
    const before = reachOf(pattern, isFolded, reads.length > 0, move.from);
    const after = isMoved ? before : reachOf(pattern, isFolded, reads.length > 0, move.to);
    return { grant, pattern, reads, isMoved, before, after };
  });
}

/** Whether it has a condition on a parent of either place, which may come out otherwise once the node has moved. */
function readsMovedPlace({ grant, pattern, reads }: Bearing, { from, to, shifted }: PlacedMove): boolean {
  const isOnParentOf = (path: Path): boolean =>
    pattern.length < path.length && reachOf(pattern, grant.effect === 'DENY', false, path) !== undefined;
  const changed = [...(isOnParentOf(from) ? [shifted ?? from] : []), ...(isOnParentOf(to) ? [to] : [])];
  return changed.some((path) => reads.some((read) => isReached(read, path.slice(pattern.length))));
}

/** Whether one grant does, for one access, all that another does. */
function standsFor(
  other: Grant,
  its: Reach | undefined,
  grant: Grant,
  reach: Reach,
  access: Access,
): boolean {
  if (!its || !other.access.includes(access) || endOf(other) < endOf(grant)) return false;
  if (other.when === grant.when && isSameReach(its, reach)) return true;
  if (other.when !== undefined) return false;
  // An ALLOW whose condition fails denies, which no other one makes up for.
  if (grant.effect === 'ALLOW') return grant.when === undefined && includesPattern(its.part, reach.part);
  // A DENY of a write also binds a change to a parent of its place, so one on that parent does less.
  return access === 'READ'
    ? includesPattern(its.part, reach.part)
    : formatPointer(its.part) === formatPointer(reach.part);
}

/** A DENY binds a group in any letter case. */
function keyOf(effect: Grant['effect'], grantee: string): string {
  return `${effect} ${grantee.toLowerCase()}`;
}

function endOf({ expiresAt }: Grant): number {
  return expiresAt === undefined ? Infinity : Date.parse(expiresAt);
}
