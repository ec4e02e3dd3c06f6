import type { Path } from '@docket/json';
import { GlobTrie } from './glob-trie';
import { foldName } from './names';
import { WILDCARD } from './pattern';
import type { Resource } from './resource';

/** The values at one place, by their owner: a grantee, or a tier. */
export type ByOwner<T> = Map<string, T[]>;

interface TreeNode<T> {
  children?: Map<string, TreeNode<T>>;
  here?: ByOwner<T>;
  /** All that is filed further down, so that no look-up has to go there. */
  beneath?: ByOwner<T>;
}

interface Spelling<T> {
  spell: (name: string) => string;
  tools: GlobTrie<ByOwner<T>>;
  trees: TreeNode<T>;
}

/** Values filed under resources. A look-up costs what its name or path matches, however many others there are. */
export class ResourceIndex<T> {
  private exact: Spelling<T> | undefined;
  private folded: Spelling<T> | undefined;
  private readonly spellings: Spelling<T>[] = [];

  add(resource: Resource, owner: string, value: T): void {
    for (const place of this.placesOf(resource)) {
      const values = place.get(owner);
      if (values) values.push(value);
      else place.set(owner, [value]);
    }
  }

  /** Takes out a value that was added under the same resource and owner. */
  remove(resource: Resource, owner: string, value: T): void {
    for (const place of this.placesOf(resource)) {
      const values = place.get(owner) ?? [];
      values.splice(values.indexOf(value), 1);
      if (values.length === 0) place.delete(owner);
    }
  }

  forTool(name: string): ByOwner<T>[] {
    const found: ByOwner<T>[] = [];
    for (const { spell, tools } of this.spellings) tools.collect(spell(name), found);
    return found;
  }

  /** Where a pattern matches the path or one of its ancestors. */
  covering(tree: string, path: Path): ByOwner<T>[] {
    const found: ByOwner<T>[] = [];
    this.visit([tree, ...path], ({ here }) => here && found.push(here));
    return found;
  }

  /** Where a pattern could match a node beneath the path. */
  beneath(tree: string, path: Path): ByOwner<T>[] {
    const found: ByOwner<T>[] = [];
    this.visit([tree, ...path], ({ beneath }, isAtEnd) => isAtEnd && beneath && found.push(beneath));
    return found;
  }

  /** The part of `beneath` that goes on through one of the keys. */
  through(tree: string, path: Path, keys: string[]): ByOwner<T>[] {
    const found = new Set<ByOwner<T> | undefined>();
    for (const key of keys)
      this.visit(
        [tree, ...path, key],
        ({ here, beneath }, isAtEnd) => isAtEnd && found.add(here).add(beneath),
      );
    return [...found].filter((place) => place !== undefined);
  }

  private visit(path: Path, visitor: (node: TreeNode<T>, isAtEnd: boolean) => unknown): void {
    for (const { spell, trees } of this.spellings) {
      let nodes = [trees];
      for (let depth = 0; depth < path.length && nodes.length > 0; depth++) {
        nodes = childrenMatching(nodes, path[depth] ?? '', spell);
        for (const node of nodes) visitor(node, depth === path.length - 1);
      }
    }
  }

  private placesOf(resource: Resource): ByOwner<T>[] {
    const { tools, trees } = resource.isFolded
      ? (this.folded ??= this.newSpelling(foldName))
      : (this.exact ??= this.newSpelling((name) => name));
    if (resource.kind === 'tool') return [tools.at(resource.glob, () => new Map())];
    const places: ByOwner<T>[] = [];
    let node = childOf(trees, resource.tree);
    for (const segment of resource.pattern) {
      places.push((node.beneath ??= new Map<string, T[]>()));
      node = childOf(node, segment);
    }
    return [...places, (node.here ??= new Map<string, T[]>())];
  }

  private newSpelling(spell: Spelling<T>['spell']): Spelling<T> {
    const spelling: Spelling<T> = { spell, tools: new GlobTrie(), trees: {} };
    this.spellings.push(spelling);
    return spelling;
  }
}

function childOf<T>(node: TreeNode<T>, segment: string): TreeNode<T> {
  const children = (node.children ??= new Map<string, TreeNode<T>>());
  const child = children.get(segment) ?? {};
  children.set(segment, child);
  return child;
}

function childrenMatching<T>(
  nodes: TreeNode<T>[],
  segment: string,
  spell: Spelling<T>['spell'],
): TreeNode<T>[] {
  const found: TreeNode<T>[] = [];
  // Folding a long key takes time, so it waits until some pattern names one.
  let spelled: string | undefined;
  for (const { children } of nodes) {
    if (!children) continue;
    const any = children.get(WILDCARD);
    const named = any && children.size === 1 ? any : children.get((spelled ??= spell(segment)));
    if (any) found.push(any);
    if (named && named !== any) found.push(named);
  }
  return found;
}
