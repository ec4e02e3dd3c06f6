// Shows JSON to CEL without copying it. The library's own conversion copies each object that it
// touches, and misreads objects that have a `constructor` or `$typeName` key.
import { celList, celMap, type CelInput, type CelList, type CelMap, type CelValue } from '@bufbuild/cel';
import { childOf, isArrayNode, isObjectNode, keysOf, parseArrayIndex, type JsonNode } from '@docket/json';
import type { StepMeter } from '../../model/step-meter';

/** How a variable's texts and keys appear to an expression. */
export interface JsonReader {
  readonly meter: StepMeter;
  text(text: string): string;
  key(key: string): string;
  member(object: JsonNode, key: string): JsonNode | undefined;
  hasKeyInOtherCase?(object: JsonNode, key: string): boolean;
}

interface View {
  reader?: JsonReader;
  node?: JsonNode;
}
type JsonMap = CelMap & View;

export function toCelValue(node: JsonNode | undefined, reader: JsonReader): CelInput {
  if (typeof node === 'string') return reader.text(node);
  if (isArrayNode(node)) return listView(node, node.length, reader);
  return isObjectNode(node) ? mapView(node, reader) : (node ?? null);
}

/** Absent unless the value is a list or a map that comes from JSON. */
export function readerOf(value: CelValue): JsonReader | undefined {
  return (value as View | null)?.reader;
}

/** The JSON that such a list or map shows. */
export function nodeOf(value: CelValue): JsonNode | undefined {
  return (value as View | null)?.node;
}

/** Whether a map that comes from JSON has a key that means the same, as `Eve@Evil.com` does for `eve@evil.com`. */
export function hasKeyInOtherCase({ reader, node }: JsonMap, key: string): boolean {
  return node !== undefined && reader?.hasKeyInOtherCase?.(node, key) === true;
}

/** Not a closure, since a new generator function costs more than a short loop does. */
function* eachItem(
  length: number,
  itemAt: (index: number) => CelInput,
  meter: StepMeter,
): Generator<CelInput> {
  meter.charge(length);
  for (let index = 0; index < length; index++) yield itemAt(index);
}

function listView(node: JsonNode, length: number, reader: JsonReader): CelList {
  const itemAt = (index: number): CelInput => toCelValue(childOf(node, String(index)), reader);
  const values = (): Generator<CelInput> => eachItem(length, itemAt, reader.meter);
  const items = new Proxy<CelInput[]>([], {
    get(target, key): unknown {
      if (key === 'length') return length;
      if (key === 'values') return values;
      const index = typeof key === 'string' ? parseArrayIndex(key) : undefined;
      return index === undefined ? Reflect.get(target, key) : itemAt(index);
    },
  });
  const list: CelList & View = celList(items);
  list.reader = reader;
  list.node = node;
  return list;
}

function mapView(node: JsonNode, reader: JsonReader): CelMap {
  const map: JsonMap = celMap(new ObjectView(node, reader) as unknown as Map<string, CelInput>);
  map.reader = reader;
  map.node = node;
  // The library takes a key that holds null for an absent one; CEL does not.
  map.has = (key: unknown): boolean => typeof key === 'string' && reader.member(node, key) !== undefined;
  return map;
}

/** As much of a Map as the library uses. A real one would cost an allocation for each object that is read. */
class ObjectView {
  constructor(
    private readonly node: JsonNode,
    private readonly reader: JsonReader,
  ) {}

  get size(): number {
    return this.listKeys().length;
  }

  get(key: unknown): CelInput | undefined {
    const child = typeof key === 'string' ? this.reader.member(this.node, key) : undefined;
    return child === undefined ? undefined : toCelValue(child, this.reader);
  }

  keys(): MapIterator<string> {
    return this.listKeys()
      .map((key) => this.reader.key(key))
      .values();
  }

  entries(): MapIterator<[string, CelInput]> {
    const { node, reader } = this;
    return this.listKeys()
      .map((key): [string, CelInput] => [reader.key(key), toCelValue(childOf(node, key), reader)])
      .values();
  }

  private listKeys(): string[] {
    const keys = keysOf(this.node);
    this.reader.meter.charge(keys.length);
    return keys;
  }
}
