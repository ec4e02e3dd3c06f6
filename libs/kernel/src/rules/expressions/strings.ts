// CEL counts code points. The library counts UTF-16 units, of which an emoji has two.
import { celMethod, CelScalar, listType, type CelFunc } from '@bufbuild/cel';

const { DYN, INT, STRING } = CelScalar;
const SURROGATE = /[\ud800-\udfff]/;
const LIST = listType(DYN);

function unitsAt(text: string, offset: number): number {
  return (text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1;
}

/** The UTF-16 offset of a position, which may be the end. */
function offsetOf(text: string, position: bigint): number {
  let [offset, remaining] = [0, Number(position)];
  for (; remaining > 0 && offset < text.length; remaining--) offset += unitsAt(text, offset);
  if (remaining !== 0) throw new Error(`position ${position} is outside the text`);
  return offset;
}

function positionOf(text: string, offset: number): bigint {
  if (offset < 0) return -1n;
  if (!SURROGATE.test(text)) return BigInt(offset);
  let position = 0;
  for (let at = 0; at < offset; at += unitsAt(text, at)) position++;
  return BigInt(position);
}

export function compareCodePoints(left: string, right: string): number {
  if (!SURROGATE.test(left) && !SURROGATE.test(right)) return Number(left > right) - Number(left < right);
  let at = 0;
  while (at < left.length && left.codePointAt(at) === right.codePointAt(at)) at++;
  return (left.codePointAt(at) ?? -1) - (right.codePointAt(at) ?? -1);
}

function charAt(this: string, position: bigint): string {
  const offset = offsetOf(this, position);
  return this.slice(offset, offset + unitsAt(this, offset));
}

function indexOf(this: string, sought: string, from = 0n): bigint {
  return positionOf(this, this.indexOf(sought, offsetOf(this, from)));
}

function lastIndexOf(this: string, sought: string, from?: bigint): bigint {
  return positionOf(this, this.lastIndexOf(sought, from === undefined ? this.length : offsetOf(this, from)));
}

function substring(this: string, start: bigint, end?: bigint): string {
  if (end !== undefined && end < start) throw new Error('the substring ends before it starts');
  return this.slice(offsetOf(this, start), end === undefined ? this.length : offsetOf(this, end));
}

/** The last of `limit` parts holds all the rest. A negative limit is none. */
function split(this: string, separator: string, limit = -1n): string[] {
  const count = limit < 0n || limit > this.length ? undefined : Number(limit);
  if (limit === 0n) return [];
  const parts = separator === '' ? [...this.slice(0, count && 2 * count)] : this.split(separator, count);
  if (count === undefined || parts.length < count) return parts;
  const first = parts.slice(0, count - 1);
  return [...first, this.slice(first.reduce((offset, part) => offset + part.length + separator.length, 0))];
}

export const STRINGS: CelFunc[] = [
  celMethod('charAt', STRING, [INT], STRING, charAt),
  celMethod('indexOf', STRING, [STRING], INT, indexOf),
  celMethod('indexOf', STRING, [STRING, INT], INT, indexOf),
  celMethod('lastIndexOf', STRING, [STRING], INT, lastIndexOf),
  celMethod('lastIndexOf', STRING, [STRING, INT], INT, lastIndexOf),
  celMethod('substring', STRING, [INT], STRING, substring),
  celMethod('substring', STRING, [INT, INT], STRING, substring),
  celMethod('split', STRING, [STRING], LIST, split),
  celMethod('split', STRING, [STRING, INT], LIST, split),
];
