import { id, Refusal, shortText } from '@docket/events';
import { parsePointer, type Path } from '@docket/json';
import { foldName } from './names';
import { globsOverlap, liesAlong, matchesGlob, WILDCARD } from './pattern';

export type Resource = ({ kind: 'tree'; tree: string; pattern: Path } | { kind: 'tool'; glob: string }) & {
  /** Its names are folded, and stand for every spelling of them. */
  isFolded?: true;
};

/** A tool that is called, or a place in a tree. */
export type Target = { tool: string } | { tree: string; path: Path };

/** Reads `tree:NAME/json/pointer` or `tool:NAME`, refusing what looks like a pattern but would never match. */
export function parseResource(text: string): Resource {
  const [, kind, rest = ''] = /^(tree|tool):(.*)$/s.exec(text) ?? [];
  if (kind === undefined) return refuse(text, 'must be tree:NAME/json/pointer or tool:NAME');
  if (kind === 'tool') {
    const isName = shortText.safeParse(rest).success && rest === rest.trim();
    return isName ? { kind, glob: rest } : refuse(text, "needs a tool's name, with no space around it");
  }
  const [tree = ''] = rest.split('/', 1);
  if (tree !== WILDCARD && !id.safeParse(tree).success) return refuse(text, "needs a tree's name, or *");
  return { kind: 'tree', tree, pattern: parsePattern(rest.slice(tree.length), text) };
}

export function parsePattern(pointer: string, shownAs: string = pointer): Path {
  const pattern = parsePointer(pointer);
  if (!pattern)
    return refuse(shownAs, 'must hold a JSON Pointer, such as /invoices/* (write ~0 for ~, ~1 for /)');
  if (pattern.includes('')) {
    return refuse(shownAs, 'has an empty segment; a pattern covers its subtree without a final /');
  }
  if (pattern.some((segment) => segment !== WILDCARD && segment.includes(WILDCARD))) {
    return refuse(shownAs, 'has * inside a segment; it can only stand for one whole segment');
  }
  return pattern;
}

export function inAnySpelling(resource: Resource): Resource {
  if (resource.isFolded) return resource;
  return resource.kind === 'tool'
    ? { kind: 'tool', glob: foldName(resource.glob), isFolded: true }
    : {
        kind: 'tree',
        tree: foldName(resource.tree),
        pattern: resource.pattern.map(foldName),
        isFolded: true,
      };
}

/** Whether anything falls under both. */
export function resourcesOverlap(left: Resource, right: Resource): boolean {
  if (left.isFolded !== right.isFolded) return resourcesOverlap(inAnySpelling(left), inAnySpelling(right));
  if (left.kind === 'tool' || right.kind === 'tool') {
    return left.kind === 'tool' && right.kind === 'tool' && globsOverlap(left.glob, right.glob);
  }
  const other = [right.tree, ...right.pattern];
  return [left.tree, ...left.pattern].every(
    (segment, index) => segment === WILDCARD || [undefined, WILDCARD, segment].includes(other[index]),
  );
}

/** Whether a resource matches a tool, or lies at, above or beneath a place. A `*` in those is just a character. */
export function bearsOn(resource: Resource, target: Target): boolean {
  const { kind, isFolded } = resource;
  const spelled = (name: string): string => (isFolded ? foldName(name) : name);
  if ('tool' in target) return kind === 'tool' && matchesGlob(resource.glob, spelled(target.tool));
  if (kind !== 'tree' || (resource.tree !== WILDCARD && resource.tree !== spelled(target.tree))) return false;
  return liesAlong(resource.pattern, target.path, isFolded);
}

/** Whether all that falls under `inner` falls under `outer`. To `bearsOn`, only a `*` matches a `*` in the inner one. */
export function covers(outer: Resource, inner: Resource): boolean {
  if (inner.kind === 'tool') return bearsOn(outer, { tool: inner.glob });
  const isAtOrAbove = outer.kind === 'tree' && outer.pattern.length <= inner.pattern.length;
  return isAtOrAbove && bearsOn(outer, { tree: inner.tree, path: inner.pattern });
}

function refuse(text: string, problem: string): never {
  throw new Refusal('BAD_INPUT', `${JSON.stringify(text)} ${problem}`);
}
