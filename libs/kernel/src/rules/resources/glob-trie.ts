import { WILDCARD } from './pattern';

/**
 * Values filed under globs, in which `*` is any run of characters. A look-up follows a glob only for as long as it
 * matches, and globs that start alike share that work, so those that part from the name cost nothing more.
 */
export class GlobTrie<T> {
  private value: T | undefined;
  /** By the first character of their label. */
  private children: Map<string, GlobTrie<T>> | undefined;
  private afterWildcard: GlobTrie<T> | undefined;

  /** `label` holds the characters between its parent and it. */
  constructor(private label = '') {}

  /** The value of a glob, which `create` gives if it has none yet. */
  at(glob: string, create: () => T): T {
    const [first = '', ...rest] = glob.split(WILDCARD);
    let node = this.descend(first);
    for (const part of rest) node = (node.afterWildcard ??= new GlobTrie()).descend(part);
    return (node.value ??= create());
  }

  /** Adds to `found` the value of each glob that matches, once. */
  collect(name: string, found: T[]): void {
    this.follow(name, 0, found, new Set());
  }

  private descend(text: string): GlobTrie<T> {
    if (text === '') return this;
    const children = (this.children ??= new Map<string, GlobTrie<T>>());
    let child = children.get(text.charAt(0)) ?? new GlobTrie<T>(text);
    let shared = 0;
    while (shared < child.label.length && child.label[shared] === text[shared]) shared++;
    if (shared < child.label.length) {
      const fork = new GlobTrie<T>(child.label.slice(0, shared));
      child.label = child.label.slice(shared);
      fork.children = new Map([[child.label.charAt(0), child]]);
      child = fork;
    }
    children.set(text.charAt(0), child);
    return child.descend(text.slice(shared));
  }

  private follow(name: string, at: number, found: T[], entered: Set<GlobTrie<T>>): void {
    if (at === name.length && this.value !== undefined) found.push(this.value);
    const { afterWildcard } = this;
    // A wildcard is first reached at the earliest place, from which it can match all that it could from a later one.
    if (afterWildcard && !entered.has(afterWildcard)) {
      entered.add(afterWildcard);
      const isLast = !afterWildcard.children && !afterWildcard.afterWildcard;
      for (let end = isLast ? name.length : at; end <= name.length; end++)
        afterWildcard.follow(name, end, found, entered);
    }
    const child = this.children?.get(name.charAt(at));
    if (child && name.startsWith(child.label, at))
      child.follow(name, at + child.label.length, found, entered);
  }
}
