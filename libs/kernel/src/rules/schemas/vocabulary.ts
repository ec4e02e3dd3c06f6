// Every keyword that a schema may have, and why the others are refused: each would seem to check something.
import { ruleMessage } from '@docket/events';
import { getOwn, isJsonObject, type JsonObject } from '@docket/json';
import { z } from 'zod';
import { APPLICATORS } from './applicators';
import { ASSERTIONS } from './assertions';
import { FORMATS } from './formats';
import { keyword, type Keyword } from './keyword';

const DIALECT = /^(https:\/\/json-schema\.org\/draft\/2020-12|http:\/\/json-schema\.org)\/schema#?$/;

const text = keyword('any', z.string(), 'a string');
const flag = keyword('any', z.boolean(), 'true or false');
const anchor = keyword('any', z.string().regex(/^[A-Za-z_][\w.-]*$/), 'a name such as my-anchor');

/** In the order in which they run. */
export const KEYWORDS = new Map<string, Keyword>(
  Object.entries({
    $schema: keyword('any', z.string().regex(DIALECT), 'https://json-schema.org/draft/2020-12/schema'),
    $id: keyword('any', z.string().regex(/^[^#]*#?$/), 'a URI with no fragment'),
    $anchor: anchor,
    $dynamicAnchor: anchor,
    $comment: text,
    message: keyword('any', ruleMessage, 'a text of 1 to 2,000 characters'),
    title: text,
    description: text,
    default: keyword('any', z.unknown(), 'JSON'),
    examples: keyword('any', z.array(z.unknown()), 'a list'),
    deprecated: flag,
    readOnly: flag,
    writeOnly: flag,
    ...ASSERTIONS,
    ...APPLICATORS,
  }),
);

const REPLACED: Record<string, string> = {
  nullable: 'is from OpenAPI 3.0; to allow null, list it in type, as in type: [string, "null"]',
  contentEncoding: 'checks nothing; for base64 use format: byte',
  contentMediaType: 'checks nothing; use a pattern or an invariant',
  contentSchema: 'checks nothing; store the value as JSON and not in a string',
  additionalItems: 'is from an earlier draft; use prefixItems and items',
  $recursiveRef: 'is from an earlier draft; use $dynamicRef',
  $recursiveAnchor: 'is from an earlier draft; use $dynamicAnchor',
  $vocabulary: 'belongs in a meta-schema, and checks nothing here',
};

const NEEDS_BESIDE: Record<string, string[]> = {
  if: ['then', 'else'],
  then: ['if'],
  else: ['if'],
  minContains: ['contains'],
  maxContains: ['contains'],
};

/** Why a keyword of this schema would not do what it seems to, if that is so. */
export function faultOf(name: string, schema: JsonObject, isRoot: boolean): string | undefined {
  const argument = schema[name];
  const replaced = getOwn(REPLACED, name);
  if (replaced) return `${name} ${replaced}`;
  if (!KEYWORDS.has(name)) return `unknown keyword: ${JSON.stringify(name)}`;
  if (name === 'message' && !isRoot)
    return 'message is shown only from the top of a schema; move it there, or give this part a schema of its own';
  if (name === 'readOnly' && argument === true)
    return 'readOnly stops no change; use an invariant, or a DENY of REPLACE and REMOVE';
  if (name === 'writeOnly' && argument === true) return 'writeOnly hides nothing; use a DENY of READ';

  const companions = NEEDS_BESIDE[name];
  if (companions?.every((other) => !(other in schema)))
    return `${name} checks nothing without ${companions.join(' or ')} beside it`;
  if (name === 'contains' && schema.minContains === 0 && !('maxContains' in schema))
    return 'contains checks nothing with minContains: 0 and no maxContains';
  if (name === 'properties' && isJsonObject(argument)) {
    const strayed = ['additionalProperties', 'unevaluatedProperties'].find((key) => argument[key] === false);
    if (strayed)
      return `${strayed} stands inside properties, where it is only a name; put it beside properties`;
  }
  return typeFaultOf(name, schema);
}

/** Such as `maxLength` on an array, or `maximum` on a string. */
function typeFaultOf(name: string, { type, format }: JsonObject): string | undefined {
  const on =
    name === 'format' && typeof format === 'string' ? FORMATS.get(format)?.on : KEYWORDS.get(name)?.on;
  if (type === undefined || on === undefined || on === 'any') return undefined;
  const kinds = [type].flat().map((each) => (each === 'integer' ? 'number' : each));
  if (kinds.includes(on)) return undefined;
  const subject = name === 'format' ? `format ${JSON.stringify(format)}` : name;
  return `${subject} checks only ${on}s, so it checks nothing beside type ${JSON.stringify(type)}`;
}
