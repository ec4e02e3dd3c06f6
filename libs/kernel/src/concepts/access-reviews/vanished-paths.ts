import type { GrantTerms } from '@docket/events';
import { isJsonObject, parseArrayIndex, type Json, type JsonObject, type Path } from '@docket/json';
import type { WorkspaceState } from '../../model/state';
import { placesOf } from '../../rules/grants/rule';
import { foldName } from '../../rules/resources/names';
import { WILDCARD } from '../../rules/resources/pattern';

/** Finds the grants that name a place where nothing is. It must not outlive the moment of its state. */
export class VanishedPaths {
  private readonly foldedKeys = new Map<JsonObject, Map<string, Json[]>>();

  constructor(private readonly state: WorkspaceState) {}

  /** The trees that `has` would look into. */
  static treesOf(state: WorkspaceState, grant: GrantTerms): string[] {
    return placesOf(grant).flatMap((place) =>
      place.kind === 'tree'
        ? [...state.trees.keys()].filter((name) => (place.isFolded ? foldName(name) : name) === place.tree)
        : [],
    );
  }

  /** Only the path before the first `*` counts, since an empty collection has not vanished. */
  has(grant: GrantTerms): boolean {
    return placesOf(grant).every((place) => {
      if (place.kind === 'tool' || place.tree === WILDCARD) return false;
      const end = place.pattern.indexOf(WILDCARD);
      const path = end === -1 ? place.pattern : place.pattern.slice(0, end);
      return !VanishedPaths.treesOf(this.state, grant).some((name) =>
        this.leadsSomewhere(this.state.trees.get(name)?.value ?? null, path, place.isFolded === true),
      );
    });
  }

  private leadsSomewhere(node: Json, [segment, ...rest]: Path, isFolded: boolean): boolean {
    if (segment === undefined) return true;
    return this.childrenAt(node, segment, isFolded).some((child) =>
      this.leadsSomewhere(child, rest, isFolded),
    );
  }

  private childrenAt(node: Json, segment: string, isFolded: boolean): Json[] {
    if (Array.isArray(node)) {
      const index = parseArrayIndex(segment) ?? node.length;
      return node.slice(index, index + 1);
    }
    if (!isJsonObject(node)) return [];
    if (!isFolded) return Object.hasOwn(node, segment) ? [node[segment] as Json] : [];
    let children = this.foldedKeys.get(node);
    if (!children) {
      this.foldedKeys.set(node, (children = new Map<string, Json[]>()));
      for (const [key, child] of Object.entries(node))
        children.set(foldName(key), [...(children.get(foldName(key)) ?? []), child]);
    }
    return children.get(segment) ?? [];
  }
}
