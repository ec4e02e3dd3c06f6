// Brings a colleague's change of the policy into a draft that began before it.
import { isJsonObject, jsonEqual, type Json } from '../../../../../libs/json/src/value';

type Value = Json | undefined;

export interface Merged {
  document: Value;
  /** The places that both changed, each in another way. The draft's value stands there. */
  clashes: string[];
}

export function mergePolicies(base: Value, mine: Value, theirs: Value): Merged {
  const clashes: string[] = [];
  function merge(was: Value, own: Value, other: Value, place: string[]): Value {
    if (jsonEqual(own, was)) return other;
    if (jsonEqual(other, was) || jsonEqual(other, own)) return own;
    const [ownParts, otherParts] = [partsOf(own), partsOf(other)];
    if (!ownParts || !otherParts || Array.isArray(own) !== Array.isArray(other)) {
      clashes.push(place.join(' › '));
      return own;
    }
    const parts = [...new Set([...ownParts.keys(), ...otherParts.keys()])].flatMap(
      (key): [string, Json][] => {
        const value = merge(partsOf(was)?.get(key), ownParts.get(key), otherParts.get(key), [...place, key]);
        return value === undefined ? [] : [[key, value]];
      },
    );
    return Array.isArray(own) ? parts.map(([, value]) => value) : Object.fromEntries(parts);
  }
  return { document: merge(base, mine, theirs, []), clashes };
}

/** An object's fields, or a list of named rules by name. Any other value is merged as a whole. */
function partsOf(value: Value): Map<string, Json> | undefined {
  if (isJsonObject(value)) return new Map(Object.entries(value));
  if (!Array.isArray(value)) return undefined;
  const named = new Map<string, Json>();
  for (const item of value) {
    const name = isJsonObject(item) ? (item.name ?? item.id) : undefined;
    if (typeof name !== 'string' || named.has(name)) return undefined;
    named.set(name, item);
  }
  return named;
}
