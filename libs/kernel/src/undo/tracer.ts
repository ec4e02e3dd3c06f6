// Applies one patch to a traced tree, as the smallest steps that have its effect.
import {
  canonicalJson,
  getOwn,
  isJsonObject,
  jsonEqual,
  type Json,
  type JsonObject,
  type Operation,
  type Path,
} from '@docket/json';
import type { Writer } from '../concepts/trees/tree-write';
import { Slot, TracedNode, valueIn, type Edit, type Elements } from './traced-tree';

export class Tracer {
  readonly edits: Edit[] = [];
  /** Whether it may have changed what undoing the kept steps of other patches would do. */
  bearsOnKept = false;
  private together: Edit | undefined;

  /** A patch that is not kept takes the same steps, but only who took them is remembered. */
  constructor(
    private readonly root: Slot,
    private readonly writer: Writer,
    private readonly isKept: boolean,
  ) {}

  /** The operation must fit the tree, as any does that the ledger has folded. */
  apply(operation: Operation): void {
    switch (operation.op) {
      case 'add':
      case 'replace':
        return this.write(operation.path, operation.value, operation.op === 'add');
      case 'copy':
        return this.write(operation.path, valueIn(this.slotAt(operation.from)) ?? null, true);
      case 'remove':
        return this.remove(operation.path);
      case 'move':
        return this.move(operation.from, operation.path);
      case 'test':
    }
  }

  private write(path: Path, value: Json, inserts: boolean): void {
    const array = this.arrayAround(path);
    if (!array) return this.writeMember(this.slotAt(path), path, value);
    if (inserts) return void this.put(path, value);
    // An element has no name, so one that is written whole may be another thing, whatever it has in common.
    const slot = this.slotAt(path);
    if (!jsonEqual(valueIn(slot), value)) this.step(slot, path, value);
  }

  /** Only what differs counts as written, as it does for grants. */
  private writeMember(slot: Slot, path: Path, value: Json | undefined): void {
    const { node } = slot;
    if (node && isJsonObject(node.base) && isJsonObject(value)) return this.rewriteObject(node, path, value);
    const array = Array.isArray(value) && node?.array();
    if (array) return this.rewriteArray(array, path, value);
    if (node?.base !== value) this.step(slot, path, value);
  }

  private rewriteObject(node: TracedNode, path: Path, object: JsonObject): void {
    const base = node.base as JsonObject;
    const keys = new Set([...Object.keys(base), ...(node.members?.keys() ?? []), ...Object.keys(object)]);
    // Sorted, since the order of `members` depends on how far back the tracing began.
    for (const key of [...keys].sort()) {
      const value = getOwn(object, key);
      if (node.members?.has(key) || !jsonEqual(getOwn(base, key), value))
        this.writeMember(node.member(key), [...path, key], value);
    }
  }

  /** Elements that are the same at either end stay who they were. Between those, nothing can be told apart. */
  private rewriteArray(array: Elements, path: Path, values: Json[]): void {
    const old = array.items.map((item) => valueIn(item) ?? null);
    const shorter = Math.min(old.length, values.length);
    let [head, tail] = [0, 0];
    while (head < shorter && jsonEqual(old[head], values[head])) head++;
    while (head + tail < shorter && jsonEqual(old.at(-1 - tail), values.at(-1 - tail))) tail++;
    const dropped = old.slice(head, old.length - tail);
    // Of two equal elements, nobody can say which one has gone.
    const doubtful = new Set(old.length > values.length ? dropped.map(canonicalJson) : []);
    const at = (index: number): Path => [...path, String(index)];
    this.inOneEdit(() => {
      if (dropped.length > 1) this.step(array.end, path, undefined);
      for (let index = old.length - tail - 1; index >= values.length - tail; index--) this.remove(at(index));
      for (let index = old.length - tail; index < values.length - tail; index++)
        this.put(at(index), values[index] ?? null);
      for (const [index, value] of values.entries()) {
        const isChanged = index >= head && index < shorter - tail && !jsonEqual(old[index], value);
        if (isChanged || (doubtful.size > 0 && doubtful.has(canonicalJson(value))))
          this.step(array.slotAt(index), at(index), value);
      }
    });
  }

  /** An operator's move takes the node's past along. An agent's is a change of both places. */
  private move(from: Path, to: Path): void {
    const source = this.slotAt(from);
    if (from.length === to.length && from.every((key, depth) => key === to[depth])) return;
    const [{ node, leadsToKept }, value] = [source, valueIn(source) ?? null];
    this.inOneEdit(() => {
      this.remove(from);
      const target = this.put(to, value);
      if (this.writer.kind !== 'MOVE' || !node) return;
      [target.node, node.slot] = [node, target];
      if (leadsToKept) markLeadsToKept(target);
    });
  }

  private put(path: Path, value: Json): Slot {
    const array = this.arrayAround(path);
    const index = path.at(-1) === '-' ? (array?.items.length ?? 0) : Number(path.at(-1));
    if (array) this.noteShift(array, index);
    const slot = array ? array.insert(index) : this.slotAt(path);
    this.step(slot, array ? [...path.slice(0, -1), String(index)] : path, value);
    return slot;
  }

  private remove(path: Path): void {
    const [array, index] = [this.arrayAround(path), Number(path.at(-1))];
    if (array) this.noteShift(array, index);
    this.step(this.slotAt(path), path, undefined);
    array?.remove(index, this.isKept);
  }

  private step(slot: Slot, path: Path, value: Json | undefined): void {
    const { writer } = this;
    const { node: before, last: previous, parent, key } = slot;
    const after = (slot.node = value === undefined ? undefined : new TracedNode(value, slot));
    if (this.isKept) {
      const edit = this.together ?? { writer, steps: [] };
      if (edit.steps.length === 0) this.edits.push(edit);
      edit.steps.push((slot.last = { writer, edit, slot, path, before, after, previous }));
      return markLeadsToKept(slot);
    }
    // Writing again where there is a conflict already changes no plan.
    this.bearsOnKept ||=
      slot.leadsToKept || (parent?.elements?.hasGaps ?? false) || (!parent?.changedBy && liesInKept(slot));
    [slot.last, slot.leadsToKept] = [{ writer }, false];
    if (!parent) return;
    parent.changedBy = writer;
    // Or else keys that come and go would pile up.
    if (!after && parent.members && !Object.hasOwn(parent.base as JsonObject, key))
      parent.members.delete(key);
  }

  private noteShift({ items, end }: Elements, index: number): void {
    this.bearsOnKept ||= index < items.length && (end.parent?.slot.leadsToKept ?? false);
  }

  private inOneEdit(work: () => void): void {
    this.together = { writer: this.writer, steps: [] };
    work();
    this.together = undefined;
  }

  private arrayAround(path: Path): Elements | undefined {
    return path.length === 0 ? undefined : this.slotAt(path, path.length - 1).node?.array();
  }

  private slotAt(path: Path, depth: number = path.length): Slot {
    let slot = this.root;
    for (const key of depth === path.length ? path : path.slice(0, depth)) {
      const { node } = slot;
      if (!node) throw new Error(`the patch at position ${this.writer.position} does not fit its tree`);
      slot = node.array()?.slotAt(Number(key)) ?? node.member(key);
    }
    return slot;
  }
}

function markLeadsToKept(from: Slot): void {
  for (let slot: Slot | undefined = from; slot && !slot.leadsToKept; slot = slot.parent?.slot)
    slot.leadsToKept = true;
}

function liesInKept({ parent }: Slot): boolean {
  return parent !== undefined && (parent.slot.last?.edit !== undefined || liesInKept(parent.slot));
}
