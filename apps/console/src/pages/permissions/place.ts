/** A node of a tree, by its JSON Pointer, or a tool. In a typed pattern `*` is any key; elsewhere it is that very key. */
export type Place = { tree: string; path: string; isPattern?: boolean } | { tool: string };

/** A key that is empty, holds a `*`, or cannot be typed on one line. */
const UNNAMEABLE_KEY = /\/(?:[^/]*[*\n\r][^/]*)?(?=\/|$)/g;

export function childPath(path: string, key: string): string {
  return `${path}/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`;
}

export function nameOf(place: Place): string {
  return 'tool' in place ? `tool:${place.tool}` : `tree:${place.tree}${place.path}`;
}

/** The first key on the way to a place that no grant can name, and the resource just above it. */
export function unnameableIn(place: Place): { key: string; above: string } | undefined {
  if ('tool' in place || place.isPattern) return undefined;
  const [found] = place.path.matchAll(UNNAMEABLE_KEY);
  if (!found) return undefined;
  const key = found[0].slice(1).replaceAll('~1', '/').replaceAll('~0', '~');
  return { key, above: `tree:${place.tree}${place.path.slice(0, found.index)}` };
}

/** Only a grant's `*` reaches a key that it cannot name, so a key that no grant names gets the same answer. */
export function resourceToAsk(place: Place): string {
  return unnameableIn(place)
    ? nameOf(place).replace(UNNAMEABLE_KEY, '/\u2217 unnamed \u2217')
    : nameOf(place);
}

export function parsePlace(text: string): Place | undefined {
  const [, tool, tree, path = ''] = /^(?:tool:(.+)|tree:([^/]+)(\/.*)?)$/s.exec(text.trim()) ?? [];
  return tool ? { tool } : tree ? { tree, path, isPattern: path.includes('*') } : undefined;
}
