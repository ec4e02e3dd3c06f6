type Entry = readonly [time: string, id: number];

/** Ids in the order in which they fall due. */
export class Timetable {
  private readonly entries: Entry[] = [];

  /** An undefined time means that the id is not listed. */
  move(id: number, from: string | undefined, to: string | undefined): void {
    if (from === to) return;
    if (from !== undefined) this.entries.splice(this.countBefore([from, id]), 1);
    if (to !== undefined) this.entries.splice(this.countBefore([to, id]), 0, [to, id]);
  }

  dueBy(time: string): number[] {
    const [first] = this.entries;
    if (!first || first[0] > time) return [];
    return this.entries.slice(0, this.countBefore([time, Infinity])).map(([, id]) => id);
  }

  private countBefore([time, id]: Entry): number {
    let [low, high] = [0, this.entries.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const [otherTime, otherId] = this.entries[middle] as Entry;
      if (otherTime < time || (otherTime === time && otherId < id)) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
