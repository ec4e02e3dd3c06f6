import type { Access } from '@docket/events';
import {
  placesOf,
  covers,
  granteesOf,
  hasRole,
  isHeldBy,
  readsEverything,
  resourcesOverlap,
  type Grant,
  type Principal,
  type Resource,
} from '@docket/kernel';
import type { StateAtTime } from '../../core/reading/read-state';

export interface AccessHolder {
  id: string;
  access: Access[];
  limited: boolean;
  allowedBy: Grant[];
  deniedBy: Grant[];
}

/** A grant, and where it applies within the resource that is asked about. */
interface Reach {
  grant: Grant;
  place: Resource;
}

/** Everyone whose grants allow or deny any of the accesses somewhere in a resource, in order of id. */
export function accessHolders(
  { state, time }: StateAtTime,
  resource: Resource,
  accesses: Access[],
): AccessHolder[] {
  // By the name in lower case, since a DENY binds a group in any.
  const byGrantee = new Map<string, Reach[]>();
  for (const grant of state.grants.inForce(time)) {
    const place = placesOf(grant).find((each) => resourcesOverlap(resource, each));
    if (!place) continue;
    const held = byGrantee.get(grant.to.toLowerCase()) ?? [];
    held.push({ grant, place });
    byGrantee.set(grant.to.toLowerCase(), held);
  }
  return [...state.principals.values()]
    .filter(({ ownStanding }) => ownStanding !== 'REVOKED')
    .flatMap((principal) => {
      const held = granteesOf(principal).flatMap((grantee) =>
        (byGrantee.get(grantee.toLowerCase()) ?? []).filter(({ grant }) => isHeldBy(grant, grantee)),
      );
      const usable = accesses.filter((access) => access === 'READ' || mayPropose(principal));
      const rulings = usable
        .flatMap((access) => rulingOn(resource, access, held) ?? [])
        // No DENY shuts out someone who reads everything.
        .filter(
          ({ access, allows }) => allows.length > 0 || access !== 'READ' || !readsEverything(principal),
        );
      const named = (side: 'allows' | 'denies'): Grant[] =>
        [...new Set(rulings.flatMap((ruling) => ruling[side].map(({ grant }) => grant)))].sort(
          (a, b) => a.id - b.id,
        );
      // In shadow mode a call can be claimed whatever the decision.
      if (resource.kind === 'tool' && principal.mode === 'SHADOW')
        return {
          id: principal.id,
          access: accesses,
          limited: false,
          allowedBy: named('allows'),
          deniedBy: [],
        };
      if (rulings.length === 0) return [];
      const allowed = rulings.filter(({ allows }) => allows.length > 0);
      return {
        id: principal.id,
        access: allowed.map(({ access }) => access),
        limited: allowed.some(({ isLimited }) => isLimited),
        allowedBy: named('allows'),
        deniedBy: named('denies'),
      };
    })
    .sort((a, b) => (a.id < b.id ? -1 : 1));
}

export function mayPropose(principal: Principal): boolean {
  return hasRole(principal, 'AGENT') || hasRole(principal, 'OPERATOR');
}

function rulingOn(
  resource: Resource,
  access: Access,
  held: Reach[],
): { access: Access; allows: Reach[]; denies: Reach[]; isLimited: boolean } | undefined {
  const withEffect = (effect: Grant['effect']): Reach[] =>
    held.filter(({ grant }) => grant.effect === effect && grant.access.includes(access));
  const alwaysCovers = ({ grant, place }: Reach, inner: Resource): boolean =>
    grant.when === undefined && covers(place, inner);

  const denies = withEffect('DENY');
  const allows = withEffect('ALLOW').filter(({ place }) => {
    const within = [resource, narrowed(place, resource)];
    return !denies.some((deny) => within.some((inner) => alwaysCovers(deny, inner)));
  });
  if (allows.length + denies.length === 0) return undefined;
  const isLimited = denies.length > 0 || !allows.some((allow) => alwaysCovers(allow, resource));
  return { access, allows, denies, isLimited };
}

/** The part of a place that lies in a resource which overlaps it. Two globs have no such single form. */
function narrowed(place: Resource, resource: Resource): Resource {
  if (place.kind === 'tool' || resource.kind === 'tool') return place;
  const pick = (own = '*', other = '*'): string => (own === '*' ? other : own);
  const length = Math.max(place.pattern.length, resource.pattern.length);
  const pattern = Array.from({ length }, (_, depth) => pick(place.pattern[depth], resource.pattern[depth]));
  return { kind: 'tree', tree: pick(place.tree, resource.tree), pattern };
}
