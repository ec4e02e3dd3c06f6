export interface Linked<T> {
  older?: T;
  newer?: T;
}

/** Items in the order of their arrival, any of which can leave at once. A Map is slow to find its first after deletions. */
export class Chain<T extends Linked<T>> {
  oldest: T | undefined;
  private newest: T | undefined;
  size = 0;

  append(item: T): void {
    [item.older, item.newer] = [this.newest, undefined];
    if (this.newest) this.newest.newer = item;
    else this.oldest = item;
    this.newest = item;
    this.size++;
  }

  remove({ older, newer }: T): void {
    if (older) older.newer = newer;
    else this.oldest = newer;
    if (newer) newer.older = older;
    else this.newest = older;
    this.size--;
  }

  *[Symbol.iterator](): Generator<T> {
    for (let item = this.oldest; item; item = item.newer) yield item;
  }
}
