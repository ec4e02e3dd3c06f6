// Of several grants that stop a proposal, the one that was issued first gives its message. So the order of a
// manifest's grants must outlast an edit, or a workspace would say something else than a new one does.
import { GROUP_PREFIX, type GrantTerms } from '@docket/events';
import { placesOf } from '../../rules/grants/rule';
import { resourcesOverlap, type Resource } from '../../rules/resources/resource';

interface Listed {
  terms: GrantTerms;
  places: Resource[];
  /** Infinity for one that is about to be issued. */
  id: number;
}

export class GrantOrder {
  /** The latest of each kind among the grants so far. */
  private readonly latest = new Map<string, Listed>();
  private latestId = -Infinity;

  add(terms: GrantTerms, id: number): void {
    const { to, effect, resource, message } = terms;
    if (effect === 'ALLOW' && message === undefined) return;
    const kind = JSON.stringify([to, effect, resource, message === undefined]);
    if (id > (this.latest.get(kind)?.id ?? -Infinity))
      this.latest.set(kind, { terms, places: placesOf(terms), id });
    this.latestId = Math.max(this.latestId, id);
  }

  /** Whether a grant in force would speak before one that the manifest lists above it. */
  isTooEarly(terms: GrantTerms, id: number): boolean {
    if (id > this.latestId || (terms.effect === 'ALLOW' && terms.message === undefined)) return false;
    const below = { terms, places: placesOf(terms), id };
    for (const above of this.latest.values()) if (above.id > id && compete(above, below)) return true;
    return false;
  }
}

function compete({ terms: a, places }: Listed, { terms: b, places: others }: Listed): boolean {
  return (
    a.effect === b.effect &&
    (a.message ?? b.message) !== undefined &&
    (a.to === b.to || a.to.startsWith(GROUP_PREFIX) || b.to.startsWith(GROUP_PREFIX)) &&
    places.some((place) => others.some((other) => resourcesOverlap(place, other)))
  );
}
