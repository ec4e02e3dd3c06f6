// Sets of monitors as bits, since an estimate compares millions of them.
import { sourcesOf, type ApprovalRule, type Monitor } from './rule';

export const MOST_MONITORS = 64;

export interface MonitorSet {
  /** The first 32 monitors of the roster, and the rest. */
  readonly low: number;
  readonly high: number;
  readonly size: number;
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export function setAt(places: readonly number[]): MonitorSet {
  let [low, high] = [0, 0];
  for (const place of places) {
    if (place < 32) low |= 1 << place;
    else high |= 1 << (place - 32);
  }
  return { low, high, size: countBits(low) + countBits(high) };
}

export function placesIn({ low, high }: MonitorSet): number[] {
  const places: number[] = [];
  for (let rest = low; rest !== 0; rest &= rest - 1) places.push(31 - Math.clz32(rest & -rest));
  for (let rest = high; rest !== 0; rest &= rest - 1) places.push(63 - Math.clz32(rest & -rest));
  return places;
}

export function countOutside(set: MonitorSet, other: MonitorSet): number {
  return countBits(set.low & ~other.low) + countBits(set.high & ~other.high);
}

export function intersection(a: MonitorSet, b: MonitorSet): MonitorSet {
  const [low, high] = [a.low & b.low, a.high & b.high];
  return { low, high, size: countBits(low) + countBits(high) };
}

/** Larger sets first; of two equals, the one that holds the first monitor in which they differ. */
export function largestFirst(a: MonitorSet, b: MonitorSet): number {
  if (a.size !== b.size) return b.size - a.size;
  const [mine, differing] = a.low === b.low ? [a.high, a.high ^ b.high] : [a.low, a.low ^ b.low];
  if (differing === 0) return 0;
  return mine & differing & -differing ? -1 : 1;
}

/** The monitors, in order of id, so that no result depends on the order in which they were listed. */
export class Roster {
  readonly monitors: readonly Monitor[];
  readonly everyone: MonitorSet;
  /** Those that can answer at present. */
  readonly available: MonitorSet;
  private readonly places: Map<string, number>;

  constructor(monitors: readonly Monitor[]) {
    if (monitors.length > MOST_MONITORS)
      throw new RangeError(`An estimate takes at most ${MOST_MONITORS} monitors.`);
    this.monitors = monitors.toSorted((a, b) => (a.id < b.id ? -1 : 1));
    this.places = new Map(this.monitors.map(({ id }, place) => [id, place]));
    this.everyone = setAt([...this.places.values()]);
    this.available = this.setOf(monitors.flatMap(({ id, unavailable }) => (unavailable ? [] : id)));
  }

  /** Ids from outside the roster are left out. */
  setOf(ids: Iterable<string>): MonitorSet {
    const places: number[] = [];
    for (const id of ids) {
      const place = this.places.get(id);
      if (place !== undefined) places.push(place);
    }
    return setAt(places);
  }

  allBut({ low, high, size }: MonitorSet): MonitorSet {
    const { everyone } = this;
    return { low: everyone.low & ~low, high: everyone.high & ~high, size: everyone.size - size };
  }

  membersOf(set: MonitorSet): Monitor[] {
    return placesIn(set).map((place) => this.monitors[place] as Monitor);
  }

  idsOf(set: MonitorSet): string[] {
    return this.membersOf(set).map(({ id }) => id);
  }

  /** `meetsRule`, on bits. */
  compile(rule: ApprovalRule): (approvers: MonitorSet) => boolean {
    if (rule === 'all') return ({ size }) => size === this.everyone.size;
    if ('atLeast' in rule) return ({ size }) => size >= rule.atLeast;
    if ('sources' in rule) {
      const readers = [...sourcesOf(this.monitors)].map((source) =>
        this.setOf(this.monitors.filter((monitor) => monitor.source === source).map(({ id }) => id)),
      );
      return ({ low, high }) => {
        let read = 0;
        for (const set of readers) if ((set.low & low) | (set.high & high)) read++;
        return read >= rule.sources;
      };
    }
    const sets = rule.failProne.map((ids) => this.setOf(ids)).sort(largestFirst);
    return (approvers) => {
      for (const set of sets) {
        if (approvers.size - set.size >= rule.margin) break;
        if (countOutside(approvers, set) < rule.margin) return false;
      }
      return approvers.size > 0;
    };
  }
}
