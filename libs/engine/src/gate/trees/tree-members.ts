import type { TreeMember } from '@docket/contract';
import { isJsonObject, type Json, type JsonObject } from '@docket/json';
import { toPage, type Page } from '../../core/reading/paging';

const PREVIEW_LENGTH = 200;
const MANY_KEYS = 1000;

/** V8 sorts a wide object's keys whenever they are listed. Trees are edited in place, so a list is of one version. */
const listed = new WeakMap<JsonObject, { version: number; keys: string[] }>();

/** A page of what an object or an array holds, without what lies beneath. The cursor is an index. */
export function membersOf(
  node: Json | undefined,
  version: number,
  start: number,
  size: number,
): Page<TreeMember> {
  const end = start + size + 1;
  let entries: [string, Json | undefined][] = [];
  if (Array.isArray(node))
    entries = node.slice(start, end).map((value, index) => [`${start + index}`, value]);
  else if (isJsonObject(node))
    entries = keysOf(node, version)
      .slice(start, end)
      .map((key) => [key, node[key]]);
  const { nodes, pageInfo } = toPage([...entries.entries()], size, ([index]) => start + index);
  return { nodes: nodes.map(([, [key, value]]) => describe(key, value ?? null, version)), pageInfo };
}

function keysOf(object: JsonObject, version: number): string[] {
  const known = listed.get(object);
  if (known?.version === version) return known.keys;
  const keys = Object.keys(object);
  if (keys.length > MANY_KEYS) listed.set(object, { version, keys });
  return keys;
}

function describe(key: string, value: Json, version: number): TreeMember {
  if (Array.isArray(value)) return { key, kind: 'ARRAY', size: value.length };
  if (isJsonObject(value)) return { key, kind: 'OBJECT', size: keysOf(value, version).length };
  const isCut = typeof value === 'string' && value.length > PREVIEW_LENGTH;
  const preview = JSON.stringify(isCut ? `${value.slice(0, PREVIEW_LENGTH).toWellFormed()}…` : value);
  return { key, kind: 'VALUE', size: 0, preview };
}
