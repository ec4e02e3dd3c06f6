// CEL calls values of different types unequal, so `args.force == true` would let "true" through. Here it fails.
import {
  celFunc,
  CelScalar,
  celType,
  isCelList,
  isCelMap,
  isCelUint,
  listType,
  mapType,
  type CelFunc,
  type CelList,
  type CelMap,
  type CelValue,
} from '@bufbuild/cel';
import { isDecimal } from './conversions';
import { isListOfFields } from './functions';
import { differInCaseAlone, DIFFERS_IN_CASE } from './letter-case';
import { chargeForWhole, isContainer, LIBRARY } from './metering';
import { ArgumentReader, RedactedReader } from './reading';
import { compareCodePoints } from './strings';
import { millisecondsIn } from './time';
import { hasKeyInOtherCase, readerOf } from './values';

const { BOOL, DOUBLE, DYN, INT, STRING, UINT } = CelScalar;
const ORDERINGS: Record<string, (order: number) => boolean> = {
  '_<_': (order) => order < 0,
  '_<=_': (order) => order <= 0,
  '_>_': (order) => order > 0,
  '_>=_': (order) => order >= 0,
};
const libraryEquals = LIBRARY.find(({ name }) => name === '_==_');

/** A string says why it cannot be told. That fails the comparison unless another part settles it. */
type Equality = boolean | string;

/** The three kinds of number compare with each other. */
function familyOf(value: CelValue): string {
  if (typeof value === 'string') return 'string';
  if (typeof value === 'number' || typeof value === 'bigint' || isCelUint(value)) return 'number';
  return celType(value).name;
}

function mismatch(left: string, right: string): string {
  return `cannot compare a ${left} with a ${right}`;
}

function settle(equality: Equality): boolean {
  if (typeof equality === 'string') throw new Error(equality);
  return equality;
}

function isArgument(value: CelValue): boolean {
  return readerOf(value) instanceof ArgumentReader;
}

function mayHoldSecret(value: CelValue): boolean {
  return readerOf(value) instanceof RedactedReader;
}

function equality(left: CelValue, right: CelValue): Equality {
  if (left === right) return true;
  if (left === null || right === null) return false;
  if (typeof left === 'string' && typeof right === 'string')
    return differInCaseAlone(left, right) && DIFFERS_IN_CASE;
  const [family, other] = [familyOf(left), familyOf(right)];
  if (family !== other) return mismatch(family, other);
  if (typeof left === typeof right && typeof left !== 'object') return false;
  if (isCelList(left) && isCelList(right)) return listEquality(left, right);
  // Keys are looked up in the arguments, where another letter case is noticed.
  if (isCelMap(left) && isCelMap(right))
    return isArgument(left) ? mapEquality(right, left) : mapEquality(left, right);
  return libraryEquals?.call(0, undefined, [left, right]) === true;
}

function listEquality(left: CelList, right: CelList): Equality {
  if (left.size !== right.size) return false;
  let result: Equality = true;
  for (let index = 0; index < left.size && result !== false; index++) {
    const items = equality(left.get(index) ?? null, right.get(index) ?? null);
    if (items !== true) result = items;
  }
  return result;
}

function mapEquality(left: CelMap, right: CelMap): Equality {
  if (left.size !== right.size) return false;
  let result: Equality = true;
  for (const [key, value] of left) {
    const other = right.get(key);
    const members = other === undefined ? absence(key, right) : equality(value, other);
    if (members === false) return false;
    if (members !== true) result = members;
  }
  return result;
}

/** False, unless the key could be in the map under another type, or in another letter case. */
function absence(key: CelValue, map: CelMap): Equality {
  if (!readerOf(map)) return [...map.keys()].map((each) => equality(key, each)).find(Boolean) ?? false;
  if (typeof key !== 'string') return mismatch(familyOf(key), 'string');
  return hasKeyInOtherCase(map, key) && DIFFERS_IN_CASE;
}

function equals(left: CelValue, right: CelValue): boolean {
  // The right side has been read already. Reading the left finds any redacted value in it.
  if (isContainer(right) && mayHoldSecret(left)) chargeForWhole(left);
  return settle(equality(left, right));
}

/** A text and a number, of which the one does not spell the other. */
function areUnrelated(left: CelValue, right: CelValue): boolean {
  const [text, number] = typeof left === 'string' ? [left, right] : [right, left];
  if (typeof text !== 'string' || (typeof number !== 'number' && typeof number !== 'bigint')) return false;
  return !isDecimal(text.trim()) || Number(text) !== Number(number);
}

function isInList(value: CelValue, list: CelList): boolean {
  if (mayHoldSecret(value)) chargeForWhole(value);
  const isMixed = isListOfFields(list);
  let result: Equality = false;
  for (const item of list) {
    if (isMixed && areUnrelated(value, item)) continue;
    const found = equality(value, item);
    if (found === true) return true;
    result ||= found;
  }
  return settle(result);
}

/** In a map that the expression built, the library's `has` passes over a key that holds null. */
export function hasKey(map: CelMap, key: Parameters<CelMap['has']>[0]): boolean {
  return readerOf(map) ? map.has(key) : map.get(key) !== undefined;
}

/** By code point. It fails where numbers or times, sent as text, would come out in the wrong order. */
function orderOfTexts(left: string, right: string): number {
  const order = Math.sign(compareCodePoints(left, right));
  const [areNumbers, times] = [
    isDecimal(left) && isDecimal(right),
    millisecondsIn(left) - millisecondsIn(right),
  ];
  if (areNumbers && Math.sign(Number(left) - Number(right)) !== order)
    throw new Error('two numbers are compared as text: convert them with double(...)');
  // Equal milliseconds may hide a finer difference, which the text has right only if the two are written alike.
  const areWrittenAlike = left.length === right.length && left.endsWith('Z') && right.endsWith('Z');
  if (!Number.isNaN(times) && !areWrittenAlike && Math.sign(times) !== order)
    throw new Error('two times are compared as text: convert them with timestamp(...)');
  return order;
}

export const COMPARISONS: CelFunc[] = [
  celFunc('_==_', [DYN, DYN], BOOL, equals),
  celFunc('_!=_', [DYN, DYN], BOOL, (left, right) => !equals(left, right)),
  celFunc('@in', [DYN, listType(DYN)], BOOL, isInList),
  ...[STRING, DOUBLE, INT, UINT, BOOL].map((type) =>
    celFunc(
      '@in',
      [type, mapType(DYN, DYN)],
      BOOL,
      (key, map) => hasKey(map, key) || settle(absence(key, map)),
    ),
  ),
  ...Object.entries(ORDERINGS).map(([name, holds]) =>
    celFunc(name, [STRING, STRING], BOOL, (left, right) => holds(orderOfTexts(left, right))),
  ),
];
