// A tree in which each place keeps its identity, however the elements around it shift. Only the parts that
// patches have reached are traced. The rest stays plain JSON, which is never edited.
import { getOwn, isJsonObject, setOwn, type Json, type JsonObject, type Path } from '@docket/json';
import type { Writer } from '../concepts/trees/tree-write';

/** Steps that are undone together or not at all, such as the two ends of a move. */
export interface Edit {
  writer: Writer;
  steps: KeptStep[];
  /** Set if it can no longer be told whether a revert has undone it. */
  lostAt?: Writer;
}

/** One write to one slot. */
export type Step = KeptStep | { writer: Writer; edit?: undefined };

/** A step that may have to be undone. */
export interface KeptStep {
  writer: Writer;
  edit: Edit;
  slot: Slot;
  /** Where the slot was then. */
  path: Path;
  before: TracedNode | undefined;
  after: TracedNode | undefined;
  previous: Step | undefined;
}

/** A place that can hold a value: the root, a member of an object, or an element of an array. */
export class Slot {
  node: TracedNode | undefined;
  last: Step | undefined;
  /** Whether a step was kept here or beneath, and has not been written over for good. */
  leadsToKept = false;
  /** In an array: where the elements were that kept steps removed from just before this one. */
  gaps: Gaps | undefined;
  nextGap: Slot | undefined;

  constructor(
    readonly parent: TracedNode | undefined,
    readonly key: string,
    value?: Json,
  ) {
    this.node = value === undefined ? undefined : new TracedNode(value, this);
  }
}

/** A linked list, since a run of removals at one index joins them again and again. */
interface Gaps {
  first: Slot;
  last: Slot;
}

export class TracedNode {
  /** Of an object: those that differ from `base`, or have been looked at. */
  members: Map<string, Slot> | undefined;
  elements: Elements | undefined;
  /** The last change of a member that was not kept, and so can never be undone. */
  changedBy: Writer | undefined;

  constructor(
    readonly base: Json,
    public slot: Slot,
  ) {}

  member(key: string): Slot {
    let slot = (this.members ??= new Map<string, Slot>()).get(key);
    if (!slot) this.members.set(key, (slot = new Slot(this, key, getOwn(this.base as JsonObject, key))));
    return slot;
  }

  array(): Elements | undefined {
    return Array.isArray(this.base) ? (this.elements ??= new Elements(this, this.base)) : undefined;
  }

  *slots(): Generator<Slot> {
    yield* this.members?.values() ?? [];
    for (const item of this.elements?.withGaps() ?? []) if (item instanceof Slot) yield item;
  }
}

export class Elements {
  items: (Json | Slot)[];
  /** Stands after the last element. It holds the gaps there, and a step for each time that the array was rearranged. */
  readonly end: Slot;
  hasGaps = false;

  constructor(
    private readonly owner: TracedNode,
    base: Json[],
  ) {
    this.items = [...base];
    this.end = new Slot(owner, '');
  }

  slotAt(index: number): Slot {
    if (index === this.items.length) return this.end;
    const item = this.items[index];
    return item instanceof Slot ? item : (this.items[index] = new Slot(this.owner, '', item));
  }

  /** An empty slot, which comes after any gaps at that index. */
  insert(index: number): Slot {
    const [slot, next] = [
      new Slot(this.owner, ''),
      this.items[index] === undefined ? this.end : this.items[index],
    ];
    if (next instanceof Slot) [slot.gaps, next.gaps] = [next.gaps, undefined];
    this.items.splice(index, 0, slot);
    return slot;
  }

  remove(index: number, leavesGap: boolean): void {
    const slot = this.slotAt(index);
    this.items.splice(index, 1);
    const gaps = joined(slot.gaps, leavesGap ? { first: slot, last: slot } : undefined);
    slot.gaps = undefined;
    if (!gaps) return;
    const next = this.slotAt(index);
    next.gaps = joined(gaps, next.gaps);
    this.hasGaps = true;
  }

  /** In their order, and without `end`. */
  withGaps(): (Json | Slot)[] {
    if (!this.hasGaps) return this.items;
    const all: (Json | Slot)[] = [];
    for (const item of [...this.items, this.end]) {
      if (item instanceof Slot) for (let gap = item.gaps?.first; gap; gap = gap.nextGap) all.push(gap);
      if (item !== this.end) all.push(item);
    }
    return all;
  }

  /** Call once an undo has filled gaps or emptied elements. */
  settle(): void {
    const all = this.withGaps();
    this.items = [];
    this.end.gaps = undefined;
    let gaps: Gaps | undefined;
    for (const item of all) {
      if (item instanceof Slot) item.gaps = item.nextGap = undefined;
      if (item instanceof Slot && !item.node) {
        gaps = joined(gaps, { first: item, last: item });
        this.hasGaps = true;
        continue;
      }
      this.items.push(item);
      if (gaps) this.slotAt(this.items.length - 1).gaps = gaps;
      gaps = undefined;
    }
    this.end.gaps = gaps;
  }
}

function joined(left: Gaps | undefined, right: Gaps | undefined): Gaps | undefined {
  if (!left || !right) return left ?? right;
  left.last.nextGap = right.first;
  return { first: left.first, last: right.last };
}

/** What a slot holds: today, or once some steps are undone. */
export type Holding = (slot: Slot) => TracedNode | undefined;

const TODAY: Holding = ({ node }) => node;

/** It shares all that is not traced, so treat it as read-only. */
export function valueOf(node: TracedNode, holding: Holding = TODAY): Json {
  const { base, members, elements } = node;
  if (elements) {
    const values: Json[] = [];
    for (const item of holding === TODAY ? elements.items : elements.withGaps()) {
      const value = valueIn(item, holding);
      if (value !== undefined) values.push(value);
    }
    return values;
  }
  if (!members || !isJsonObject(base)) return base;
  const object = { ...base };
  for (const [key, slot] of members) {
    const value = valueIn(slot, holding);
    if (value === undefined) Reflect.deleteProperty(object, key);
    else setOwn(object, key, value);
  }
  return object;
}

export function valueIn(item: Json | Slot | undefined, holding: Holding = TODAY): Json | undefined {
  if (!(item instanceof Slot)) return item;
  const node = holding(item);
  return node && valueOf(node, holding);
}
