import { Refusal } from '@docket/events';
import { getOwn, isJsonObject, keysOf, type Json, type JsonObject } from '@docket/json';
import { SchemaDocument } from './document';
import { toRe2 } from './pattern';

const NUMBER_KEYWORDS = ['maximum', 'minimum', 'exclusiveMaximum', 'exclusiveMinimum', 'multipleOf'];
const FORMAT_BOUNDS = ['formatMaximum', 'formatMinimum', 'formatExclusiveMaximum', 'formatExclusiveMinimum'];

const KEYWORD_CHANGES: Record<string, string> = {
  multipleOf:
    'multipleOf is now exact in decimal. It used to take near misses, and to deny some large multiples.',
  $dynamicRef:
    '$dynamicRef now leads where the standard says. It often used to lead to the root of the schema.',
  unevaluatedProperties:
    'unevaluatedProperties now counts a property as evaluated only where the standard does.',
  unevaluatedItems: 'unevaluatedItems now counts an item as evaluated only where the standard does.',
  contains: 'contains now denies each empty array. It used to miss one that came after an array that passed.',
};

const NO_SUCH_TIME = 'an hour of 24 or a minute of 60';
const FORMAT_CHANGES: Record<string, string> = {
  time: `denies a zone that is not Z or such as +01:00, and ${NO_SUCH_TIME}`,
  'date-time': `needs a T before the time and a zone such as Z or +01:00, and denies ${NO_SUCH_TIME}`,
  'iso-time': `denies ${NO_SUCH_TIME}`,
  'iso-date-time': `needs a T or a space before the time, and denies ${NO_SUCH_TIME}`,
  duration: 'denies a skipped unit, as in P1Y2D',
  email:
    'follows RFC 5321: it limits lengths and checks Punycode, and takes quoted names and addresses in brackets',
  hostname: 'denies a final dot and invalid Punycode',
  uri: 'follows RFC 3986, and so denies a port that is no number',
  'uri-reference': 'follows RFC 3986, and so denies a quotation mark or a port that is no number',
  'uri-template': 'follows RFC 6570',
  url: 'judges the real host, whatever the path holds, and denies backslashes and control characters',
  uuid: 'denies the prefix urn:uuid:',
  regex: 'takes only what ECMA-262 does with its Unicode flag',
  byte: 'checks the whole text. One valid or empty line used to be enough',
};

/** How a stored schema's meaning differs from version 1 of the kernel's rules, in sentences. */
export function schemaChanges(schema: Json): string[] {
  try {
    return [...new Set(new SchemaDocument(schema).written.flatMap(changesIn))];
  } catch (error) {
    // The upgrade names a refused schema by itself.
    if (error instanceof Refusal) return [];
    throw error;
  }
}

function changesIn(schema: JsonObject): string[] {
  const { format, pattern, patternProperties, type } = schema;
  const has = (keyword: string): boolean => keyword in schema;
  const changes = Object.keys(schema).flatMap((keyword) => getOwn(KEYWORD_CHANGES, keyword) ?? []);
  if (typeof format === 'string' && format in FORMAT_CHANGES)
    changes.push(`The format ${format} now ${FORMAT_CHANGES[format]}.`);
  if (format === 'date-time' && FORMAT_BOUNDS.some(has))
    changes.push('A bound on a date-time is now exact, also for leap seconds and parts of a millisecond.');
  const demanded = [schema.required, schema.dependentRequired, schema.dependencies].flatMap((each) =>
    isJsonObject(each) ? Object.values(each) : [each],
  );
  if (demanded.flat().includes('')) changes.push('A required property whose name is empty is now required.');
  if (type === undefined && NUMBER_KEYWORDS.some(has))
    changes.push(
      'A number in a string, such as "9000", is now an ERROR where a bound or multipleOf has no type beside it.',
    );

  for (const source of [...(typeof pattern === 'string' ? [pattern] : []), ...keysOf(patternProperties)]) {
    const { rewritten } = toRe2(source);
    if (rewritten.has('\\s') || rewritten.has('\\S'))
      changes.push(
        "In a pattern, \\s and \\S now count all of Unicode's spaces, such as the no-break space.",
      );
    if (rewritten.has('.'))
      changes.push('In a pattern, a dot no longer matches a carriage return, U+2028 or U+2029.');
  }
  return changes;
}
