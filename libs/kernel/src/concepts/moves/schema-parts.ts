// What a schema on a parent asks of one node within it.
import {
  canonicalJson,
  childOf,
  getOwn,
  isJsonObject,
  type Json,
  type JsonNode,
  type Path,
} from '@docket/json';
import { WILDCARD } from '../../rules/resources/pattern';

/** They may say anything about any member, so they are compared whole. */
const OPAQUE = [
  ...[
    '$ref',
    '$dynamicRef',
    'anyOf',
    'oneOf',
    'not',
    'if',
    'dependentSchemas',
    'dependencies',
    'const',
    'enum',
  ],
  ...['unevaluatedProperties', 'unevaluatedItems', 'contains', 'patternProperties'],
];

/** Each demand as a text that is equal only for the same demand. `parent` is the value that the schema is on. */
export function demandsOn(whole: Json, parent: JsonNode | undefined, path: Path): string[] {
  const text = canonicalJson(whole);
  const isNamed = (key: string): boolean =>
    text.includes(JSON.stringify(key)) || /"(patternProperties|prefixItems)"/.test(text);

  const follow = (schema: Json | undefined, node: JsonNode | undefined, rest: Path): string[] => {
    if (schema === undefined || asksNothing(schema)) return [];
    const [key, ...deeper] = rest;
    if (key === undefined) {
      const own = canonicalJson(schema);
      // A reference within it leads into the whole.
      return [schema !== whole && /"\$(dynamicR|r)ef"/.test(own) ? own + text : own];
    }
    if (!isJsonObject(schema)) return [];
    const { allOf, prefixItems, items, properties, additionalProperties } = schema;
    const listed = Array.isArray(node)
      ? (childOf(prefixItems, key) as Json | undefined)
      : isJsonObject(properties)
        ? getOwn(properties, key)
        : undefined;
    const opaque = OPAQUE.some((keyword) => Object.hasOwn(schema, keyword))
      ? [canonicalJson([schema, rest.map((each) => (isNamed(each) ? each : WILDCARD))]) + text]
      : [];
    return [
      ...opaque,
      ...(Array.isArray(allOf) ? allOf.flatMap((each) => follow(each, node, rest)) : []),
      ...follow(listed ?? (Array.isArray(node) ? items : additionalProperties), childOf(node, key), deeper),
    ];
  };
  return follow(whole, parent, path);
}

function asksNothing(schema: Json): boolean {
  return schema === true || (isJsonObject(schema) && Object.keys(schema).length === 0);
}
