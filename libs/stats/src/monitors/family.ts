import { countOutside, largestFirst, setAt, type MonitorSet } from './roster';
import { timesFooled, type Case, type Side, type Unit } from './sample';
import { SetIndex, type Margin } from './set-index';

export interface FamilyMember {
  set: MonitorSet;
  /** The units that fool exactly these monitors. */
  units: Unit[];
}

/** The maximal sets of monitors that one unit fools, in one direction. */
export class Family {
  /** Largest first. Where no monitor is fooled, this is one empty set. */
  readonly members: FamilyMember[] = [];
  /**
   * The units' sets that at most one other holds. Whichever unit is left out, these include the maximal
   * sets of the rest, so the family need not be fitted again for each unit.
   */
  private readonly index: SetIndex;
  private readonly slots = new Map<Unit, number>();

  constructor(
    private readonly side: Side,
    theta: number,
  ) {
    const fitted = Array.from(side.byUnit, ([unit, cases]) => ({ unit, set: fooledBy(cases, theta) }));
    this.index = new SetIndex(fitted.length);
    for (const { unit, set } of fitted.sort((a, b) => largestFirst(a.set, b.set))) {
      const holders = this.index.countCovering(set, 1, 2);
      const last = this.members.at(-1);
      if (holders === 0) this.members.push({ set, units: [unit] });
      else if (last && largestFirst(last.set, set) === 0) last.units.push(unit);
      if (holders < 2) this.slots.set(unit, this.index.add(set));
    }
  }

  /** The share of items whose own fooled set lies inside a member. */
  coverage(): number {
    const { cases } = this.side;
    return cases.filter(({ fooled }) => this.index.countCovering(fooled, 1, 1) > 0).length / cases.length;
  }

  /** Whether `failProne` would approve the item, with this family fitted to the other units alone. */
  approvesHeldOut(approvers: MonitorSet, unit: Unit, margin: Margin): boolean {
    return (
      approvers.size >= margin && this.index.countCovering(approvers, margin, 1, this.slots.get(unit)) === 0
    );
  }
}

function fooledBy(cases: Case[], theta: number): MonitorSet {
  const [only] = cases;
  if (only && cases.length === 1) return only.fooled;
  // Dividing keeps 7 of 100 at theta 0.07, where multiplying rounds past it.
  return setAt(
    timesFooled(cases).flatMap((times = 0, place) => (times / cases.length >= theta ? place : [])),
  );
}

export interface TightestPair {
  approveFooled: MonitorSet;
  rejectFooled: MonitorSet;
  /** How many monitors are in one or the other. */
  together: number;
}

/** The two sets, one of each family, that leave the fewest monitors outside. */
export function tightestPair(approve: Family, reject: Family, monitorCount: number): TightestPair {
  let best = { approveFooled: setAt([]), rejectFooled: setAt([]), together: -1 };
  for (const { set: approveFooled } of approve.members) {
    for (const { set: rejectFooled } of reject.members) {
      if (Math.min(approveFooled.size + rejectFooled.size, monitorCount) <= best.together) break;
      const together = approveFooled.size + countOutside(rejectFooled, approveFooled);
      if (together > best.together) best = { approveFooled, rejectFooled, together };
    }
  }
  return best;
}
