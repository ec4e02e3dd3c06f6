// A schema may describe more than its reader may write. It then gets the part that leads to where it may.
import { isJsonObject, nodeAt, parsePointer, type Json, type JsonObject, type Path } from '@docket/json';
import type { WriteReach } from '../../rules/grants/write-reach';
import { foldName } from '../../rules/resources/names';
import { WILDCARD } from '../../rules/resources/pattern';

/** They say nothing of any one member. */
const OF_THE_WHOLE = ['type', 'minItems', 'maxItems', 'uniqueItems', 'minProperties', 'maxProperties'];
const DEFINITIONS = ['$defs', 'definitions'];

type Entry = [string, Json];

/** What is left out only loosens it: a value that fits the whole schema fits this one. */
export function writableSchema(schema: Json, at: Path, reach: WriteReach): Json {
  if (reach.of(at) === 'all' || !isJsonObject(schema)) return schema;
  const part = new Pruner(schema, reach).prune(schema, at, new Set()) as JsonObject;
  return { ...part, ...definitionsUsedBy(part, schema) };
}

class Pruner {
  constructor(
    private readonly root: JsonObject,
    private readonly reach: WriteReach,
  ) {}

  /** `followed` holds the references that led here without a step into a member. */
  prune(schema: Json, at: Path, followed: Set<Json>): Json {
    const reach = this.reach.of(at);
    if (reach === 'none') return true;
    if (reach === 'all' || !isJsonObject(schema)) return schema;
    const { $ref = null, allOf } = schema;
    const referred = followed.has($ref) ? undefined : pathOf($ref);
    const target = referred && nodeAt(this.root, referred);
    followed.add($ref);
    const parts = [...(Array.isArray(allOf) ? allOf : []), ...(target === undefined ? [] : [target])];
    return Object.fromEntries([
      ...Object.entries(schema).flatMap(([keyword, value]): Entry[] => {
        const kept = OF_THE_WHOLE.includes(keyword) ? value : this.ofMembers(keyword, value, schema, at);
        return kept === undefined ? [] : [[keyword, kept]];
      }),
      ...(parts.length > 0 ? [['allOf', parts.map((part) => this.prune(part, at, followed))] as Entry] : []),
    ]);
  }

  private ofMembers(keyword: string, value: Json, schema: JsonObject, at: Path): Json | undefined {
    const member = (key: string, part: Json): Json => this.prune(part, [...at, key], new Set());
    const isOpen = (key: Json): boolean => typeof key === 'string' && this.reach.of([...at, key]) !== 'none';
    const named = Object.keys(schema.properties ?? {});
    switch (keyword) {
      case 'required':
        return (value as Json[]).filter(isOpen);
      case 'properties':
        return Object.fromEntries(
          Object.entries(value as JsonObject).flatMap(([key, part]) =>
            isOpen(key) ? [[key, member(key, part)]] : [],
          ),
        );
      case 'prefixItems':
        return (value as Json[]).map((part, index) => member(`${index}`, part));
      case 'items':
        return member(WILDCARD, value);
      case 'additionalProperties': {
        // Beside a shorter list of members, it would bind those that were left out.
        const isOfOthers = this.reach.keysOf(at).some((key) => !named.map(foldName).includes(key));
        return isOfOthers && named.every(isOpen) && !schema.patternProperties
          ? member(WILDCARD, value)
          : undefined;
      }
      default:
        return undefined;
    }
  }
}

function pathOf(reference: Json): Path | undefined {
  if (typeof reference !== 'string' || !reference.startsWith('#')) return undefined;
  return parsePointer(decodeURIComponent(reference.slice(1)));
}

function definitionsUsedBy(part: Json, root: JsonObject): JsonObject {
  const used = new Map(DEFINITIONS.map((keyword) => [keyword, new Map<string, Json>()]));
  const visit = (node: Json): void => {
    if (typeof node !== 'object' || node === null) return;
    const [keyword = '', name = ''] = pathOf(nodeAt(node, ['$ref']) ?? null) ?? [];
    const [definition, found] = [nodeAt(root, [keyword, name]), used.get(keyword)];
    if (definition !== undefined && found && !found.has(name)) {
      found.set(name, definition);
      visit(definition);
    }
    Object.values(node).forEach(visit);
  };
  visit(part);
  return Object.fromEntries(
    [...used].flatMap(([keyword, found]) => (found.size > 0 ? [[keyword, Object.fromEntries(found)]] : [])),
  );
}
