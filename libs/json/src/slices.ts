// Writes a large value as many short texts, and puts it together again, so that neither holds the thread for long.
import { ArrayDraft, childOf, isDraft, nodeAt, type JsonNode } from './draft';
import type { Path } from './pointer';
import { getOwn, setOwn, type Json, type JsonObject } from './value';

type Container = Json[] | JsonObject;

/** More members for the container at a path: an array's values, or an object's keys and values by turns. */
export type Slice = [path: Path, members: Json[]];

const SLICE_BYTES = 32 * 1024;
const MANY_KEYS = 1000;

/** A value as it is now, which can be read at leisure although patches go on being committed into it. */
export class FrozenJson {
  /** What the containers held before they were first written to. */
  private readonly originals = new Map<unknown, Container>();
  /** Listing a wide object's keys is slow, so it is done once. */
  private readonly wideKeys = new Map<JsonObject, string[]>();

  constructor(private readonly value: Json) {}

  /** Call before a draft over the value is committed. It copies only the containers that will change. */
  preserve(node: JsonNode | undefined): void {
    if (!isDraft(node)) return;
    if (node instanceof ArrayDraft && node.shifted)
      return node.shifted.forEach((item) => this.preserve(item));
    const { base } = node;
    let changes = node instanceof ArrayDraft && node.length !== node.base.length;
    for (const [key, item] of node.edits) {
      const staysInPlace = isDraft(item) && !(item instanceof ArrayDraft && item.shifted);
      changes ||= !staysInPlace || item.base !== childOf(base, String(key));
      this.preserve(item);
    }
    if (changes && !this.originals.has(base))
      this.originals.set(base, Array.isArray(base) ? [...base] : { ...base });
  }

  /** Each is a `Slice` as JSON, with no line break or tab. */
  slices(): Generator<string> {
    return this.slicesOf([this.value], []);
  }

  private *slicesOf(container: Container, path: Path): Generator<string> {
    const keys = Array.isArray(container) ? undefined : this.keysOf(container);
    const length = keys?.length ?? (this.original(container) as Json[]).length;
    let [members, room]: [Json[], number] = [[], SLICE_BYTES];
    for (let index = 0; index < length; index++) {
      const key = keys?.[index];
      const member = this.memberOf(container, key ?? index);
      if (member === undefined && key !== undefined) continue;
      const bytes = SLICE_BYTES - this.roomAfter(member, SLICE_BYTES);
      const isSplit = bytes > SLICE_BYTES && isContainer(member);
      if (key !== undefined) members.push(key);
      members.push(isSplit ? (Array.isArray(member) ? [] : {}) : (member ?? null));
      room -= bytes + (key?.length ?? 0);
      if (room > 0) continue;
      yield this.stringify([path, members]);
      [members, room] = [[], SLICE_BYTES];
      if (isSplit) yield* this.slicesOf(member, [...path, key ?? String(index)]);
    }
    if (members.length > 0) yield this.stringify([path, members]);
  }

  /** About what the value's text leaves of the room. It stops reading once that is below zero. */
  private roomAfter(value: Json | undefined, room: number): number {
    if (!isContainer(value)) return room - (typeof value === 'string' ? value.length + 3 : 8);
    let left = room - 3;
    for (const key of Array.isArray(value) ? (this.original(value) as Json[]).keys() : this.keysOf(value)) {
      left = this.roomAfter(this.memberOf(value, key), left - (typeof key === 'string' ? key.length + 3 : 0));
      if (left < 0) break;
    }
    return left;
  }

  private stringify(slice: Slice): string {
    if (this.originals.size === 0) return JSON.stringify(slice);
    return JSON.stringify(slice, (_, value: unknown) => this.originals.get(value) ?? value);
  }

  private original(container: Container): Container {
    return this.originals.get(container) ?? container;
  }

  private memberOf(container: Container, key: string | number): Json | undefined {
    return getOwn(this.original(container) as JsonObject, key as string);
  }

  private keysOf(object: JsonObject): string[] {
    const keys = this.wideKeys.get(object) ?? Object.keys(this.original(object));
    if (keys.length > MANY_KEYS) this.wideKeys.set(object, keys);
    return keys;
  }
}

/** Takes a value's slices in their order. */
export class SliceJoiner {
  private readonly holder: Json[] = [];

  get value(): Json {
    return this.holder[0] ?? null;
  }

  set value(value: Json) {
    this.holder[0] = value;
  }

  add([path, members]: Slice): void {
    const container = nodeAt(this.holder, path) as Container;
    if (Array.isArray(container)) {
      for (const member of members) container.push(member);
      return;
    }
    for (let index = 0; index < members.length; index += 2)
      setOwn(container, members[index] as string, members[index + 1] ?? null);
  }
}

function isContainer(value: Json | undefined): value is Container {
  return typeof value === 'object' && value !== null;
}
