// Shows JSON to CEL without copying it. The library's own conversion copies each object that it
// touches, and misreads objects that have a `constructor` or `$typeName` key.
import { celList, celMap, type CelInput, type CelList, type CelMap } from '@bufbuild/cel';
import { childOf, isArrayNode, isObjectNode, keysOf, parseArrayIndex, type JsonNode } from '@docket/json';
import type { StepMeter } from '../../../expressions/meter';

export function toCelValue(node: JsonNode | undefined, meter: StepMeter): CelInput {
  if (isArrayNode(node)) return listView(node, node.length, meter);
  return isObjectNode(node) ? mapView(node, meter) : (node ?? null);
}

function listView(node: JsonNode, length: number, meter: StepMeter): CelList {
  const itemAt = (index: number): CelInput => toCelValue(childOf(node, String(index)), meter);
  function* values(): Generator<CelInput> {
    meter.charge(length);
    for (let index = 0; index < length; index++) yield itemAt(index);
  }
  const items = new Proxy<CelInput[]>([], {
    get(target, key): unknown {
      if (key === 'length') return length;
      if (key === 'values') return values;
      const index = typeof key === 'string' ? parseArrayIndex(key) : undefined;
      return index === undefined ? Reflect.get(target, key) : itemAt(index);
    },
  });
  return celList(items);
}

function mapView(node: JsonNode, meter: StepMeter): CelMap {
  const view = new ObjectView(node, meter);
  // The library takes a key that holds null for an absent one; CEL does not.
  return Object.assign(celMap(view), { has: (key: unknown): boolean => view.get(key) !== undefined });
}

class ObjectView extends Map<string, CelInput> {
  constructor(
    private readonly node: JsonNode,
    private readonly meter: StepMeter,
  ) {
    super();
  }

  override get size(): number {
    return this.listKeys().length;
  }

  override get(key: unknown): CelInput | undefined {
    const child = typeof key === 'string' ? childOf(this.node, key) : undefined;
    return child === undefined ? undefined : toCelValue(child, this.meter);
  }

  override keys(): MapIterator<string> {
    return this.listKeys().values();
  }

  override entries(): MapIterator<[string, CelInput]> {
    return this.listKeys()
      .map((key): [string, CelInput] => [key, this.get(key) ?? null])
      .values();
  }

  private listKeys(): string[] {
    const keys = keysOf(this.node);
    this.meter.charge(keys.length);
    return keys;
  }
}
