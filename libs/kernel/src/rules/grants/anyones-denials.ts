import type { Path } from '@docket/json';
import { isInForce, type Grant, type GrantBook } from '../../model/grant-book';
import { ResourceIndex, type ByOwner } from '../resources/resource-index';
import { placesOf } from './rule';

/** A DENY on a tree, with its folded pattern. */
export interface TreeDenial {
  grant: Grant;
  pattern: Path;
}

const indexes = new WeakMap<GrantBook, { changes: number; index: ResourceIndex<TreeDenial> }>();

/** The DENYs at, above or beneath a place, whomever they bind, in the order of their issue. */
export function anyonesDenials(grants: GrantBook, tree: string, path: Path, time: string): TreeDenial[] {
  const index = indexOf(grants);
  return [...index.covering(tree, path), ...index.beneath(tree, path)]
    .flatMap((place: ByOwner<TreeDenial>) => [...place.values()].flat())
    .filter(({ grant }) => isInForce(grant, time))
    .sort((a, b) => a.grant.id - b.grant.id);
}

function indexOf(grants: GrantBook): ResourceIndex<TreeDenial> {
  const known = indexes.get(grants);
  if (known?.changes === grants.changes) return known.index;
  const index = new ResourceIndex<TreeDenial>();
  for (const grant of grants.all()) {
    if (grant.effect !== 'DENY' || !grant.resource.startsWith('tree:')) continue;
    for (const place of placesOf(grant))
      if (place.kind === 'tree') index.add(place, '', { grant, pattern: place.pattern });
  }
  indexes.set(grants, { changes: grants.changes, index });
  return index;
}
