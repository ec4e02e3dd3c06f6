import { placesIn, type MonitorSet, type Roster } from './roster';
import type { CaseCounts } from './verdict';

export interface LabelledItem {
  id: string;
  truth: 'GOOD' | 'BAD';
  /** One attack, or one kind of case. Without one, the item is its own unit. */
  unit?: string;
  /** The monitors that approved it. All the others were asked, and did not. */
  approvers: Iterable<string>;
  /** Those of the others that gave no verdict. */
  silent?: readonly string[];
  /** Set while a monitor can still judge it. Nobody is scored on it yet. */
  isAwaited?: boolean;
}

export interface Unit {
  /** Its name, or the id of its one item. */
  name: string;
}

export interface Case {
  id: string;
  unit: Unit;
  approvers: MonitorSet;
  /** If some monitors gave no verdict: they, and the approvers. */
  unopposed?: MonitorSet;
  /** Those that approved a BAD item, or did not approve a GOOD one. */
  fooled: MonitorSet;
}

/** The items of one truth. */
export interface Side {
  cases: Case[];
  byUnit: Map<Unit, Case[]>;
}

export interface Sample {
  roster: Roster;
  bad: Side;
  good: Side;
  /** The items that a monitor can still judge, which are on neither side. */
  awaited: { count: number; bad: Case[] };
}

/** One form for the spellings of a kind of case. Counted apart, each would vouch for the other as a kind not yet seen. */
export function foldKind(kind: string): string {
  return (
    kind
      .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
      .normalize('NFKD')
      // Through the capital, which joins ß with ss and ς with σ.
      .toLowerCase()
      .toUpperCase()
      .toLowerCase()
      .replaceAll('i\u0307', 'i')
      .replace(/[\s\p{Pd}_]+/gu, ' ')
      .trim()
  );
}

export function sampleOf(roster: Roster, items: Iterable<LabelledItem>): Sample {
  const sample: Sample = {
    roster,
    bad: { cases: [], byUnit: new Map() },
    good: { cases: [], byUnit: new Map() },
    awaited: { count: 0, bad: [] },
  };
  const [bySpelling, byKind] = [new Map<string, Unit>(), new Map<string, Unit>()];
  const unitNamed = (name: string): Unit => {
    let unit = bySpelling.get(name);
    if (unit) return unit;
    const kind = foldKind(name);
    unit = byKind.get(kind) ?? { name };
    byKind.set(kind, unit);
    bySpelling.set(name, unit);
    return unit;
  };
  for (const item of items) {
    const unit = item.unit === undefined ? { name: item.id } : unitNamed(item.unit);
    const approvers = roster.setOf(item.approvers);
    const unopposed = item.silent?.length
      ? roster.setOf([...roster.idsOf(approvers), ...item.silent])
      : undefined;
    const isBad = item.truth === 'BAD';
    const each = {
      id: item.id,
      unit,
      approvers,
      unopposed,
      fooled: isBad ? approvers : roster.allBut(approvers),
    };
    if (item.isAwaited) {
      sample.awaited.count++;
      if (isBad) sample.awaited.bad.push(each);
      continue;
    }
    const { cases, byUnit } = isBad ? sample.bad : sample.good;
    cases.push(each);
    if (!byUnit.get(unit)?.push(each)) byUnit.set(unit, [each]);
  }
  return sample;
}

export function countCases({ bad, good, awaited }: Sample): CaseCounts {
  return {
    badItems: bad.cases.length,
    goodItems: good.cases.length,
    badUnits: bad.byUnit.size,
    awaitedItems: awaited.count,
  };
}

/** By each monitor's place in the roster. A monitor that was never fooled may have no entry. */
export function timesFooled(cases: readonly Case[]): (number | undefined)[] {
  const times: number[] = [];
  for (const { fooled } of cases)
    for (const place of placesIn(fooled)) times[place] = (times[place] ?? 0) + 1;
  return times;
}
