// The keywords that test a value itself.
import { canonicalJson, measure, workOfKeys, type Json, type JsonObject } from '@docket/json';
import { z } from 'zod';
import { decimalOf, isMultipleOf, looksLikeNumber } from '../../model/decimal';
import { Undecidable, type Check, type Evaluation } from './evaluation';
import { FORMATS, orderOf } from './formats';
import { keyword, kindOf, refuse, type Keyword } from './keyword';
import { schemaPattern } from './pattern';

/** Writing canonical text takes this many times as long as going through the value. */
const CANONICAL_COST = 6;
const DECIMAL_COST = 32;
const FORMAT_COST = 12;

const typeName = z.enum(['null', 'boolean', 'object', 'array', 'number', 'string', 'integer']);
const anything = z.custom<Json>();
export const count = z.number().nonnegative().refine(Number.isInteger);
export const COUNT = 'a whole number, 0 or more';
export const names = z.array(z.string());

const COMPARISONS = {
  '<=': (left: number, right: number) => left <= right,
  '<': (left: number, right: number) => left < right,
  '>=': (left: number, right: number) => left >= right,
  '>': (left: number, right: number) => left > right,
};
type Comparison = keyof typeof COMPARISONS;

export const ASSERTIONS: Record<string, Keyword> = {
  type: keyword(
    'any',
    z.union([typeName, z.array(typeName).min(1)]),
    `one of ${typeName.options.join(', ')}, or a list of them`,
    (type) => {
      const types = new Set<string>([type].flat());
      const problem = `must be ${[...types].join(' or ')}`;
      const takesIntegers = types.has('integer');
      return (value) =>
        types.has(kindOf(value)) || (takesIntegers && Number.isInteger(value)) ? undefined : problem;
    },
  ),
  const: keyword('any', anything, 'JSON', (only) => oneOf([only], `must be ${JSON.stringify(only)}`)),
  enum: keyword('any', z.array(anything), 'a list', (all) =>
    oneOf(all, `must be one of ${JSON.stringify(all)}`),
  ),

  maximum: bound('<='),
  minimum: bound('>='),
  exclusiveMaximum: bound('<'),
  exclusiveMinimum: bound('>'),
  multipleOf: onNumbers(z.number().positive(), 'a number above 0', (divisor) => {
    const [exact, problem] = [decimalOf(divisor), `must be multiple of ${divisor}`];
    return (value, { work }) => {
      if (Number.isSafeInteger(value) && Number.isSafeInteger(divisor))
        return value % divisor === 0 ? undefined : problem;
      const decimal = decimalOf(value);
      work.spend(DECIMAL_COST + Math.abs(decimal.exponent - exact.exponent));
      return isMultipleOf(decimal, exact) ? undefined : problem;
    };
  }),

  maxLength: keyword('string', count, COUNT, (limit) => sized(limit, 'more', 'characters', charactersIn)),
  minLength: keyword('string', count, COUNT, (limit) => sized(limit, 'fewer', 'characters', charactersIn)),
  pattern: keyword('string', z.string(), 'a string', (source) => {
    const [matches, problem] = [schemaPattern(source), `must match pattern "${source}"`];
    return (text, { work }) => (matches(text, work) ? undefined : problem);
  }),
  format: keyword('any', z.string(), 'a string', (name) => {
    const format = FORMATS.get(name) ?? refuse(`unknown format "${name}"`);
    const problem = `must match format "${name}"`;
    return (value, { work }) => {
      if (format.on === 'number')
        return typeof value !== 'number' || format.test(value) ? undefined : problem;
      if (typeof value !== 'string') return undefined;
      work.spend(FORMAT_COST + (format.cost?.(value) ?? value.length));
      return format.test(value) ? undefined : problem;
    };
  }),
  formatMaximum: formatBound('<='),
  formatMinimum: formatBound('>='),
  formatExclusiveMaximum: formatBound('<'),
  formatExclusiveMinimum: formatBound('>'),

  maxItems: keyword('array', count, COUNT, (limit) => sized(limit, 'more', 'items', ({ length }) => length)),
  minItems: keyword('array', count, COUNT, (limit) => sized(limit, 'fewer', 'items', ({ length }) => length)),
  uniqueItems: keyword('array', z.boolean(), 'true or false', (isOn) => (items, run) => {
    if (!isOn) return undefined;
    run.work.spend(CANONICAL_COST * items.length);
    const distinct = new Set(items.map((item) => textOf(item, run)));
    return distinct.size === items.length ? undefined : 'must not have duplicate items';
  }),

  maxProperties: keyword('object', count, COUNT, (limit) => sized(limit, 'more', 'properties', keyCount)),
  minProperties: keyword('object', count, COUNT, (limit) => sized(limit, 'fewer', 'properties', keyCount)),
  required: keyword('object', names, 'a list of names', (wanted) => requiring(wanted)),
};

export function requiring(wanted: string[], cause = ''): Check<JsonObject> {
  return (object, { work }) => {
    work.spend(wanted.length);
    const missing = wanted.find((name) => !Object.hasOwn(object, name));
    return missing === undefined ? undefined : `must have required property '${missing}'${cause}`;
  };
}

export function keysIn(object: JsonObject, { work }: Evaluation): string[] {
  const keys = Object.keys(object);
  work.spend(workOfKeys(keys.length));
  return keys;
}

function keyCount(object: JsonObject, run: Evaluation): number {
  return keysIn(object, run).length;
}

function charactersIn(text: string, { work }: Evaluation): number {
  work.spend(text.length / 4);
  let characters = 0;
  for (let at = 0; at < text.length; characters++) at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
  return characters;
}

function sized<T>(
  limit: number,
  beyond: 'more' | 'fewer',
  things: string,
  sizeOf: (value: T, run: Evaluation) => number,
): Check<T> {
  const holds = COMPARISONS[beyond === 'more' ? '<=' : '>='];
  const problem = `must NOT have ${beyond} than ${limit} ${things}`;
  return (value, run) => (holds(sizeOf(value, run), limit) ? undefined : problem);
}

function oneOf(allowed: Json[], problem: string): Check {
  const texts = new Set(allowed.map(canonicalJson));
  return (value, run) => (texts.has(textOf(value, run)) ? undefined : problem);
}

function textOf(value: Json, { work }: Evaluation): string {
  const { steps, bytes } = measure(value);
  work.spend(CANONICAL_COST * steps + bytes / 8);
  return canonicalJson(value);
}

function bound(comparison: Comparison): Keyword {
  return onNumbers(z.number(), 'a number', (limit) => {
    const [holds, problem] = [COMPARISONS[comparison], `must be ${comparison} ${limit}`];
    return (value) => (holds(value, limit) ? undefined : problem);
  });
}

/** By the standard "9000" passes `maximum: 100`. An author who gave no `type` did not mean it to. */
function onNumbers(shape: z.ZodNumber, wanted: string, build: (limit: number) => Check<number>): Keyword {
  const guarded = keyword('any', shape, wanted, (limit, { schema }) => {
    const check = build(limit);
    return (value, run) => {
      if (typeof value === 'number') return check(value, run);
      if (typeof value !== 'string' || schema.type !== undefined) return undefined;
      run.work.spend(Math.min(value.length, 400));
      if (looksLikeNumber(value)) throw new Undecidable('is a number written as a string');
      return undefined;
    };
  });
  return { ...guarded, on: 'number' };
}

function formatBound(comparison: Comparison): Keyword {
  return keyword('string', z.string(), 'a string', (limit, { schema: { format } }) => {
    if (format !== 'date' && format !== 'date-time') refuse('needs the format date or date-time beside it');
    if (!FORMATS.get(format)?.test(limit as never)) refuse(`must itself be a ${format}`);
    const [holds, problem] = [COMPARISONS[comparison], `must be ${comparison} ${limit}`];
    // `format` comes first, so the text is a valid one.
    return (text, { work }) => {
      work.spend(DECIMAL_COST + text.length + limit.length);
      return holds(orderOf(text, limit), 0) ? undefined : problem;
    };
  });
}
