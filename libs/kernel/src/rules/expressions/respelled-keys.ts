// A blocklist in a tree may have a million keys. So the few that are not in lower case are indexed once, and the
// index follows each patch. Building it is charged to no decision, since replay must not depend on what is cached.
import { childOf, isJsonObject, ObjectDraft, type JsonNode, type JsonObject } from '@docket/json';
import { caseless } from './unicode';

const indexes = new WeakMap<JsonObject, Map<string, Set<string>>>();

export function foldKey(key: string): string {
  return caseless(key.trim());
}

/** Whether an object has a key that folds to this, other than the folded form itself. */
export function hasRespelledKey(object: JsonNode, folded: string, charge: (steps: number) => void): boolean {
  const [base, edited] =
    object instanceof ObjectDraft ? [object.base, [...object.edits.keys()]] : [object, []];
  if (!isJsonObject(base)) return false;
  charge(edited.length);
  return [...(indexOf(base).get(folded) ?? []), ...edited.filter((key) => foldKey(key) === folded)].some(
    (key) => childOf(object, key) !== undefined,
  );
}

/** Call with each key that is written or removed in place. */
export function followKey(object: JsonObject, key: string): void {
  const index = indexes.get(object);
  if (index) file(index, key, Object.hasOwn(object, key));
}

function indexOf(object: JsonObject): Map<string, Set<string>> {
  let index = indexes.get(object);
  if (!index) {
    indexes.set(object, (index = new Map<string, Set<string>>()));
    for (const key of Object.keys(object)) file(index, key, true);
  }
  return index;
}

function file(index: Map<string, Set<string>>, key: string, isPresent: boolean): void {
  const folded = foldKey(key);
  if (folded === key) return;
  const keys = index.get(folded) ?? new Set<string>();
  if (isPresent) index.set(folded, keys.add(key));
  else if (keys.delete(key) && keys.size === 0) index.delete(folded);
}
