import { formatPointer, type Path } from '@docket/json';
import { GroupIndex } from './group-index';

/** Finds, without a scan, what was filed at places in trees. */
export class PlaceIndex {
  private readonly at = new GroupIndex<string>();
  private readonly beneath = new GroupIndex<string>();

  add(id: number, tree: string, path: Path): void {
    for (const [index, key] of this.entriesFor(tree, path)) index.add(key, id);
  }

  /** If an id was filed at several places, remove it from all of them together. */
  remove(id: number, tree: string, path: Path): void {
    for (const [index, key] of this.entriesFor(tree, path)) index.remove(key, id);
  }

  /** What lies at, above or beneath any of the paths. */
  along(tree: string, paths: readonly Path[]): number[] {
    if (this.at.isEmpty) return [];
    const ids = new Set<number>();
    // A patch may change a great many places under one that much is filed at.
    const taken = new Set<ReadonlySet<number>>();
    const take = (group: ReadonlySet<number>): void => {
      if (taken.has(group)) return;
      taken.add(group);
      for (const id of group) ids.add(id);
    };
    for (const path of paths) {
      for (let [key, depth] = [tree, 0]; ; key += formatPointer(path.slice(depth, ++depth))) {
        take(this.at.get(key));
        const beneath = this.beneath.get(key);
        if (depth === path.length) take(beneath);
        if (depth === path.length || beneath.size === 0) break;
      }
    }
    return [...ids];
  }

  private entriesFor(tree: string, path: Path): [GroupIndex<string>, string][] {
    return prefixesOf(tree, path).map((key, length) => [
      length === path.length ? this.at : this.beneath,
      key,
    ]);
  }
}

function prefixesOf(tree: string, path: Path): string[] {
  return Array.from({ length: path.length + 1 }, (_, length) => tree + formatPointer(path.slice(0, length)));
}
