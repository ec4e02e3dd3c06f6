import { parseArrayIndex, type Path } from './pointer';
import { getOwn, isJsonObject, setOwn, type Json, type JsonObject } from './value';
import { UNMETERED, workOfKeys, type WorkMeter } from './work';

/**
 * A JSON value, possibly with edits laid over it. Drafts let a patch be tried on a large document
 * without changing it or copying its wide objects, so the cost follows the patch alone.
 */
export type JsonNode = Json | Draft;
export type Draft = ObjectDraft | ArrayDraft;

export class ObjectDraft {
  /** An undefined value marks a removed key. */
  readonly edits = new Map<string, JsonNode | undefined>();

  constructor(readonly base: JsonObject) {}

  get(key: string): JsonNode | undefined {
    return this.edits.has(key) ? this.edits.get(key) : getOwn(this.base, key);
  }

  set(key: string, node: JsonNode | undefined): void {
    this.edits.set(key, node);
  }

  keys(): string[] {
    const added = [...this.edits.keys()].filter((key) => !Object.hasOwn(this.base, key));
    return [...Object.keys(this.base), ...added].filter((key) => this.get(key) !== undefined);
  }
}

export class ArrayDraft {
  length: number;
  readonly edits = new Map<number, JsonNode>();
  /** A full copy, made once elements have moved; until then `edits` holds the changes. */
  shifted: JsonNode[] | undefined;

  constructor(readonly base: Json[]) {
    this.length = base.length;
  }

  get(key: string): JsonNode | undefined {
    const index = parseArrayIndex(key);
    return index === undefined || index >= this.length ? undefined : this.at(index);
  }

  set(key: string, node: JsonNode): void {
    if (this.shifted) this.shifted[Number(key)] = node;
    else this.edits.set(Number(key), node);
  }

  insert(index: number, node: JsonNode): void {
    if (index === this.length) this.set(String(index), node);
    else this.shift().splice(index, 0, node);
    this.length++;
  }

  remove(index: number): void {
    if (index === this.length - 1 && !this.shifted) this.edits.delete(index);
    else this.shift().splice(index, 1);
    this.length--;
  }

  items(): JsonNode[] {
    if (this.shifted) return this.shifted;
    const items: JsonNode[] = this.base.slice(0, this.length);
    // Appended elements were set in order, so this leaves no hole.
    for (const [index, item] of this.edits) items[index] = item;
    return items;
  }

  private at(index: number): JsonNode {
    if (this.shifted) return this.shifted[index] ?? null;
    return (this.edits.has(index) ? this.edits.get(index) : this.base[index]) ?? null;
  }

  private shift(): JsonNode[] {
    return (this.shifted ??= this.items());
  }
}

export function isDraft(node: JsonNode | undefined): node is Draft {
  return node instanceof ObjectDraft || node instanceof ArrayDraft;
}

export function isArrayNode(node: JsonNode | undefined): node is Json[] | ArrayDraft {
  return Array.isArray(node) || node instanceof ArrayDraft;
}

export function isObjectNode(node: JsonNode | undefined): node is JsonObject | ObjectDraft {
  return node instanceof ObjectDraft || isJsonObject(node);
}

export function childOf(node: JsonNode | undefined, key: string): JsonNode | undefined {
  if (typeof node !== 'object' || node === null) return undefined;
  if (isDraft(node)) return node.get(key);
  if (!Array.isArray(node)) return getOwn(node, key);
  const index = parseArrayIndex(key);
  return index === undefined ? undefined : node[index];
}

export function keysOf(node: JsonNode | undefined): string[] {
  if (isArrayNode(node)) return Array.from({ length: node.length }, (_, index) => String(index));
  if (node instanceof ObjectDraft) return node.keys();
  return isJsonObject(node) ? Object.keys(node) : [];
}

export function keysOfEither(left: JsonNode | undefined, right: JsonNode | undefined): string[] {
  const keys = keysOf(left);
  return left === right ? keys : keys.concat(keysOf(right).filter((key) => childOf(left, key) === undefined));
}

export function nodeAt(root: Json | undefined, path: Path): Json | undefined;
export function nodeAt(root: JsonNode | undefined, path: Path): JsonNode | undefined;
export function nodeAt(root: JsonNode | undefined, path: Path): JsonNode | undefined {
  let node = root;
  for (const key of path) node = childOf(node, key);
  return node;
}

/** The node as plain JSON. It shares whatever was not edited with the base, so treat it as read-only. */
export function materialize(node: JsonNode, meter: WorkMeter = UNMETERED): Json {
  if (node instanceof ArrayDraft) {
    meter.spend(node.length);
    return node.items().map((item) => materialize(item, meter));
  }
  if (!(node instanceof ObjectDraft)) return node;
  const [object, keys]: [JsonObject, string[]] = [{}, node.keys()];
  meter.spend(3 * workOfKeys(keys.length));
  for (const key of keys) setOwn(object, key, materialize(node.get(key) ?? null, meter));
  return object;
}

/** Writes the edits into the base, in place, and gives the result. */
export function commitDraft(node: JsonNode, onKey?: (object: JsonObject, key: string) => void): Json {
  if (node instanceof ArrayDraft) {
    if (node.shifted) return node.shifted.map((item) => commitDraft(item, onKey));
    node.base.length = node.length;
    for (const [index, item] of node.edits) node.base[index] = commitDraft(item, onKey);
    return node.base;
  }
  if (!(node instanceof ObjectDraft)) return node;
  for (const [key, item] of node.edits) {
    if (item === undefined) Reflect.deleteProperty(node.base, key);
    else setOwn(node.base, key, commitDraft(item, onKey));
    onKey?.(node.base, key);
  }
  return node.base;
}
