// Shows what is in a tree without copying more than fits an answer.
import type { TreeChange, TreeValue } from '@docket/contract';
import { cloneJson, formatPointer, type Edit, type Json } from '@docket/json';

export const MAX_CHANGE_BYTES = 4 * 1024;

export function shownValue(node: Json | undefined, maxBytes: number): TreeValue {
  const tooLarge = node !== undefined && bytesLeft(node, maxBytes) < 0;
  return {
    exists: node !== undefined,
    value: node === undefined || tooLarge ? null : cloneJson(node),
    tooLarge,
  };
}

export function shownChange({ path, before, after }: Edit): TreeChange {
  return {
    path: formatPointer(path),
    before: shownValue(before, MAX_CHANGE_BYTES),
    after: shownValue(after, MAX_CHANGE_BYTES),
  };
}

/** About what remains of a budget after the value; it stops reading once that is below zero. */
function bytesLeft(value: Json, budget: number): number {
  if (typeof value !== 'object' || value === null) return budget - String(value).length - 3;
  let left = budget - 2;
  for (const [key, child] of Array.isArray(value) ? value.entries() : entriesOf(value)) {
    left = bytesLeft(child, left - (typeof key === 'string' ? key.length + 3 : 0));
    if (left < 0) break;
  }
  return left;
}

function* entriesOf(object: Record<string, Json>): Generator<[string, Json]> {
  for (const key of Object.keys(object)) yield [key, object[key] as Json];
}
