// The functions that Docket adds to CEL: `json`, `sum` and `fields`.
import {
  celFunc,
  celMethod,
  CelScalar,
  celType,
  isCelUint,
  listType,
  type CelFunc,
  type CelInput,
  type CelList,
  type CelValue,
} from '@bufbuild/cel';
import { parseStrictJson, UnsafeNumber, type Json, type JsonNode } from '@docket/json';
import { decimalOf, sumOf, type Decimal } from '../../model/decimal';
import type { StepMeter } from '../../model/step-meter';
import { isRedacted } from '../secrets/token';
import { DIGITS_PER_STEP, numberOf } from './decimal-arithmetic';
import { charge } from './metering';
import { activeReading, RedactedReader } from './reading';
import { SESSION_GET } from './session';
import { callIn, nameIn, partsOf, type Expr } from './syntax';
import { jsonOf, safeNumber, walk } from './to-json';
import { nodeOf, readerOf, toCelValue } from './values';

/** `json` of a text that a tool or the harness gave. No user can write this name. */
const REPORTED_JSON = '@json';
const MAX_JSON_DEPTH = 64;
const PARSED_CHARACTERS_PER_STEP = 16;
const { DOUBLE, DYN, STRING } = CelScalar;
const LIST = listType(DYN);

function parseJson(text: string): Json {
  charge(text.length / PARSED_CHARACTERS_PER_STEP);
  const value = parseStrictJson(text, MAX_JSON_DEPTH);
  if (hasUnsafeNumber(value)) throw new Error('the JSON holds a number that cannot be read exactly');
  return value as Json;
}

function hasUnsafeNumber(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return value instanceof UnsafeNumber || Object.values(value).some(hasUnsafeNumber);
}

/** A text does not show where it came from, so `json` reads it as arguments unless the expression shows otherwise. */
export function markReportedJson(root: Expr, reported: readonly string[]): void {
  const isReported = (expr: Expr | undefined): boolean => {
    if (expr?.exprKind.case === 'selectExpr') return isReported(expr.exprKind.value.operand);
    const { function: name = '', args = [] } = callIn(expr) ?? {};
    if (name === '_[_]' || name === 'json') return isReported(args[0]);
    return name === SESSION_GET || reported.includes(nameIn(expr) ?? '');
  };
  for (const call of partsOf(root).map(callIn))
    if (call?.function === 'json' && isReported(call.args[0])) call.function = REPORTED_JSON;
}

/** Always a double, as JSON's numbers are, so that an empty list or one of ints fits the same arithmetic. */
function sum(list: CelList): number {
  let total: Decimal = { digits: 0n, exponent: 0 };
  for (const item of list) {
    const number = isCelUint(item) ? item.value : item;
    if (typeof number !== 'number' && typeof number !== 'bigint')
      throw new Error(`sum() cannot add a ${celType(item).name}`);
    total = sumOf(total, decimalOf(safeNumber(number)));
    charge(1 - total.exponent / DIGITS_PER_STEP);
  }
  return safeNumber(numberOf(total));
}

/** Each string, number and key, in order. `atSecret` says what becomes of a redacted one that is left out. */
export function fieldsOf(node: JsonNode, meter: StepMeter, atSecret?: () => void): Json[] {
  const found: Json[] = [];
  walk(node, meter, (field) => {
    if (typeof field === 'string' && isRedacted(field)) atSecret?.();
    else found.push(field);
  });
  return found;
}

function fields(value: CelValue): CelInput {
  const reading = activeReading();
  const reader = readerOf(value);
  // A memory can do without a secret, but a condition must not pass over one in silence.
  const atSecret = reading.purpose === 'condition' ? (): never => reading.failAtSecret() : undefined;
  const found = fieldsOf(nodeOf(value) ?? jsonOf(value, reading), reading.meter, atSecret);
  const list = toCelValue(found, reader instanceof RedactedReader ? reader : reading.data) as CelList;
  return Object.assign(list, { isOfFields: true });
}

/** Such a list mixes texts and numbers by its nature. */
export function isListOfFields(list: CelList): boolean {
  return 'isOfFields' in list;
}

export const ADDED_FUNCTIONS: CelFunc[] = [
  celFunc('json', [STRING], DYN, (text) => toCelValue(parseJson(text), activeReading().arguments)),
  celFunc(REPORTED_JSON, [STRING], DYN, (text) => toCelValue(parseJson(text), activeReading().reports)),
  celFunc('sum', [LIST], DOUBLE, sum),
  celMethod('sum', LIST, [], DOUBLE, function () {
    return sum(this);
  }),
  celFunc('fields', [DYN], LIST, fields),
];
