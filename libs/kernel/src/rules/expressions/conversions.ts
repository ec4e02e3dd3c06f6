// The library converts as JavaScript does: "" is 0, and "9,000" is NaN, which is neither above nor below any limit.
import { celFunc, CelScalar, celUint, type CelFunc } from '@bufbuild/cel';

const { BYTES, DOUBLE, INT, STRING, UINT } = CelScalar;
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;
const WHOLE = /^[+-]?\d{1,64}$/;
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export function isDecimal(text: string): boolean {
  return DECIMAL.test(text);
}

export function fitsInt(value: bigint): boolean {
  return BigInt.asIntN(64, value) === value;
}

export function fitsUint(value: bigint): boolean {
  return BigInt.asUintN(64, value) === value;
}

export function notA(what: string, text: string): Error {
  return new Error(`${JSON.stringify(text.length > 64 ? `${text.slice(0, 64)}...` : text)} is not ${what}`);
}

function toWhole(text: string, fits: (value: bigint) => boolean): bigint {
  if (!WHOLE.test(text)) throw notA('a whole number', text);
  const value = BigInt(text);
  if (!fits(value)) throw notA('in range', text);
  return value;
}

function toDouble(text: string): number {
  if (!isDecimal(text)) throw notA('a number', text);
  const value = Number(text);
  if (!Number.isFinite(value)) throw notA('in range', text);
  return value;
}

export function arithmetic(operator: string, apply: (left: number, right: number) => number): CelFunc {
  return celFunc(`_${operator}_`, [DOUBLE, DOUBLE], DOUBLE, (left, right) => {
    const result = apply(left, right);
    if (Number.isNaN(result)) throw new Error(`${left} ${operator} ${right} is not a number`);
    return result;
  });
}

export const CONVERSIONS: CelFunc[] = [
  celFunc('int', [STRING], INT, (text) => toWhole(text, fitsInt)),
  celFunc('uint', [STRING], UINT, (text) => celUint(toWhole(text, fitsUint))),
  celFunc('double', [STRING], DOUBLE, toDouble),
  celFunc('string', [BYTES], STRING, (bytes) => utf8.decode(bytes)),
  arithmetic('+', (left, right) => left + right),
  arithmetic('-', (left, right) => left - right),
  arithmetic('*', (left, right) => left * right),
  arithmetic('/', (left, right) => left / right),
];
