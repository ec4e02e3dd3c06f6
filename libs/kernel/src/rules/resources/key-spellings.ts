import { isObjectNode, keysOf, UNMETERED, workOfKeys, type JsonNode, type WorkMeter } from '@docket/json';
import { foldName } from './names';

/** Finds an object's keys by their folded names. Use it only while the objects stay as they are. */
export class KeySpellings {
  private readonly indexes = new Map<JsonNode, Map<string, string[]>>();

  constructor(private readonly meter: WorkMeter = UNMETERED) {}

  keysLike(folded: string, node: JsonNode | undefined): string[] {
    if (node === undefined) return [];
    if (!isObjectNode(node)) return [folded];
    const index = this.indexes.get(node) ?? this.indexOf(node);
    this.indexes.set(node, index);
    return index.get(folded) ?? [];
  }

  private indexOf(node: JsonNode): Map<string, string[]> {
    const keys = keysOf(node);
    this.meter.spend(workOfKeys(keys.length));
    const index = new Map<string, string[]>();
    for (const key of keys) {
      const folded = foldName(key);
      const alike = index.get(folded);
      if (alike) alike.push(key);
      else index.set(folded, [key]);
    }
    return index;
  }
}
