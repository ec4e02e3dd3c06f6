import type { Path } from '@docket/json';
import { WILDCARD } from './pattern';

/** Values filed under path patterns. A look-up costs the path's length, however many there are. */
export class PatternTrie<T> {
  private readonly children = new Map<string, PatternTrie<T>>();
  private readonly values: T[] = [];

  /** `spell` turns a segment of a path into the form in which the patterns have it. */
  constructor(private readonly spell: (segment: string) => string = (segment) => segment) {}

  add([segment, ...rest]: Path, value: T): void {
    if (segment === undefined) {
      this.values.push(value);
      return;
    }
    const child = this.children.get(segment) ?? new PatternTrie<T>(this.spell);
    this.children.set(segment, child);
    child.add(rest, value);
  }

  /** Adds to `found` the values whose pattern matches the path or one of its ancestors. */
  collectCovering(path: Path, found: T[], depth: number = 0): void {
    for (const value of this.values) found.push(value);
    for (const child of this.childrenFor(path[depth])) child.collectCovering(path, found, depth + 1);
  }

  /** Adds to `found` the values whose pattern could match a node beneath the path. */
  collectBeneath(path: Path, found: T[], depth: number = 0): void {
    if (depth > path.length) for (const value of this.values) found.push(value);
    const children = depth < path.length ? this.childrenFor(path[depth]) : this.children.values();
    for (const child of children) child.collectBeneath(path, found, depth + 1);
  }

  private childrenFor(segment: string | undefined): PatternTrie<T>[] {
    if (segment === undefined || this.children.size === 0) return [];
    const any = this.children.get(WILDCARD);
    const named = any && this.children.size === 1 ? any : this.children.get(this.spell(segment));
    return (named === any ? [any] : [named, any]).filter((child) => child !== undefined);
  }
}
