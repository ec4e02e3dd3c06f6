// Undoes edits on an overlay of a traced tree, newest first, and says what patch has the same effect.
import { canonicalJson, jsonEqual, type Json, type Path } from '@docket/json';
import type { Footprint } from '../concepts/trees/clearance';
import type { Writer } from '../concepts/trees/tree-write';
import {
  Slot,
  valueIn,
  valueOf,
  type Edit,
  type Elements,
  type Holding,
  type KeptStep,
  type Step,
  type TracedNode,
} from './traced-tree';

/** Long work, which yields wherever others may have the thread. */
export type Work<T> = Generator<void, T, void>;

/** One operation of the patch that undoes. A missing value means that nothing is there. */
export interface Restoration extends Footprint {
  before: Json | undefined;
  after: Json | undefined;
}

export interface Obstacle {
  step: KeptStep;
  by: Writer;
}

export class Undoing {
  /** For each slot, the earliest of its steps that are undone. */
  private readonly undone = new Map<Slot, KeptStep>();
  private readonly stayed = new Map<Edit, Writer>();
  private readonly additions = new Map<Elements, Map<string, Writer>>();
  private readonly indexes = new Map<Elements, Map<Json | Slot, number>>();

  private readonly holding: Holding = (slot) => {
    const step = this.undone.get(slot);
    return step ? step.before : slot.node;
  };

  constructor(
    private readonly root: Slot,
    private readonly proposals: ReadonlySet<number | undefined>,
  ) {}

  /** Gives what is in the way, if the edit must stay. */
  *undo(edit: Edit): Work<Obstacle | undefined> {
    const replaced: [Slot, KeptStep | undefined][] = [];
    for (const step of edit.steps.toReversed()) {
      const array = step.before && !step.after ? step.slot.parent?.elements : undefined;
      if (array && !this.additions.has(array)) yield* this.listAdditions(array);
      const by = edit.lostAt ?? this.changeSince(step) ?? (array && this.refillSince(step, array));
      if (by) {
        for (const [slot, earlier] of replaced.reverse()) {
          if (earlier) this.undone.set(slot, earlier);
          else this.undone.delete(slot);
        }
        this.stayed.set(edit, by);
        return { step, by };
      }
      replaced.push([step.slot, this.undone.get(step.slot)]);
      this.undone.set(step.slot, step);
      yield;
    }
    return undefined;
  }

  /** They apply in this order. Arrays are gone through backwards, so each index is as it stands today. */
  *restorations(): Work<Restoration[]> {
    const inner = new Map<TracedNode, Set<Slot>>();
    for (const changed of this.undone.keys()) {
      for (let slot = changed; slot.parent && !inner.get(slot.parent)?.has(slot); slot = slot.parent.slot)
        inner.set(slot.parent, (inner.get(slot.parent) ?? new Set<Slot>()).add(slot));
      yield;
    }
    const found: Restoration[] = [];
    yield* this.restore(this.root, [], inner, found);
    return found;
  }

  /** Where a step's place is today, or where it was if it is gone. */
  pathOf(step: KeptStep): Path {
    const path: string[] = [];
    for (let slot = step.slot; slot.parent; slot = slot.parent.slot) {
      const { elements, slot: outer } = slot.parent;
      if (outer.node !== slot.parent) return step.path;
      if (slot === elements?.end) continue;
      const key = elements ? this.indexIn(elements, slot)?.toString() : slot.key;
      if (key === undefined) return step.path;
      path.unshift(key);
    }
    return path;
  }

  /** Makes the overlay the tree's own. */
  commit(): void {
    const arrays = new Set<Elements | undefined>();
    for (const [slot, { before, previous }] of this.undone) {
      [slot.node, slot.last] = [before, previous];
      arrays.add(slot.parent?.elements);
    }
    for (const array of arrays) array?.settle();
  }

  /** At the step's place, above it, or within what it wrote. */
  private changeSince(step: KeptStep): Writer | undefined {
    if (this.lastAt(step.slot) !== step) return this.blame(step.slot);
    for (let { parent } = step.slot; parent; { parent } = parent.slot)
      if (this.holding(parent.slot) !== parent) return this.blame(parent.slot);
    return step.after && this.changeWithin(step.after);
  }

  private changeWithin(node: TracedNode): Writer | undefined {
    if (node.changedBy || !(node.members ?? node.elements)) return node.changedBy;
    for (const slot of node.slots()) {
      const inner = this.holding(slot);
      const by = this.lastAt(slot) ? this.blame(slot) : inner && this.changeWithin(inner);
      if (by) return by;
    }
    return undefined;
  }

  /** A removed element has no place to go back to in a rearranged array, nor in one to which its like was added. */
  private refillSince({ writer, before }: KeptStep, array: Elements): Writer | undefined {
    if ((this.lastAt(array.end)?.writer.position ?? 0) > writer.position) return this.blame(array.end);
    const additions = this.additions.get(array);
    const twin =
      before && additions?.size ? additions.get(canonicalJson(valueOf(before, this.holding))) : undefined;
    return twin && twin.position > writer.position ? twin : undefined;
  }

  private *listAdditions(array: Elements): Work<void> {
    const latest = new Map<string, Writer>();
    this.additions.set(array, latest);
    for (const item of array.items) {
      if (!(item instanceof Slot) || !item.last || this.proposals.has(item.last.writer.proposal)) continue;
      const [text, { writer }] = [canonicalJson(item.node?.base), item.last];
      if (writer.position > (latest.get(text)?.position ?? 0)) latest.set(text, writer);
      yield;
    }
  }

  private lastAt(slot: Slot): Step | undefined {
    const step = this.undone.get(slot);
    return step ? step.previous : slot.last;
  }

  /** If the last write is one that was to be undone too, then whoever stood in its way. */
  private blame(slot: Slot): Writer {
    const { edit, writer } = this.lastAt(slot) as Step;
    return (edit && this.stayed.get(edit)) ?? writer;
  }

  private *restore(
    slot: Slot,
    path: Path,
    inner: Map<TracedNode, Set<Slot>>,
    found: Restoration[],
  ): Work<void> {
    const { node } = slot;
    yield;
    if (this.holding(slot) !== node) {
      const [before, after] = [valueIn(slot), valueIn(slot, this.holding)];
      const isElement = slot.parent?.elements !== undefined;
      if (!jsonEqual(before, after))
        found.push({
          path,
          before,
          after,
          shifts: isElement && (before === undefined || after === undefined),
        });
      return;
    }
    const slots = node && inner.get(node);
    if (!slots) return;
    if (!node.elements) {
      for (const member of [...slots].reverse())
        yield* this.restore(member, [...path, member.key], inner, found);
      return;
    }
    let index = node.elements.items.length;
    for (const item of node.elements.withGaps().toReversed()) {
      if (!(item instanceof Slot) || item.node) index--;
      if (item instanceof Slot && slots.has(item))
        yield* this.restore(item, [...path, String(index)], inner, found);
    }
  }

  private indexIn(array: Elements, slot: Slot): number | undefined {
    let indexes = this.indexes.get(array);
    if (!indexes) {
      this.indexes.set(array, (indexes = new Map<Json | Slot, number>()));
      for (const [index, item] of array.items.entries()) if (item instanceof Slot) indexes.set(item, index);
    }
    return indexes.get(slot);
  }
}
