const NONE: ReadonlySet<number> = new Set();

/** Sets of ids, by key. Each keeps the order in which its ids were added. */
export class GroupIndex<Key> {
  private readonly groups = new Map<Key, Set<number>>();

  get isEmpty(): boolean {
    return this.groups.size === 0;
  }

  get(key: Key): ReadonlySet<number> {
    return this.groups.get(key) ?? NONE;
  }

  add(key: Key, id: number): void {
    this.groups.set(key, (this.groups.get(key) ?? new Set<number>()).add(id));
  }

  remove(key: Key, id: number): void {
    const group = this.groups.get(key);
    if (group?.delete(id) && group.size === 0) this.groups.delete(key);
  }
}
