import type { Json } from './value';
import { WORK, workOfKeys } from './work';

/** Printable ASCII that JSON does not escape. */
const PLAIN_TEXT = /^[ !#-[\]-~]*$/;

/** The size of the value as compact JSON text in UTF-8. */
export function jsonBytes(value: Json): number {
  if (typeof value === 'number' && Number.isFinite(value)) return String(value).length;
  if (typeof value === 'string' && PLAIN_TEXT.test(value)) return value.length + 2;
  return Buffer.byteLength(JSON.stringify(value));
}

/** About what an array or an object takes in memory beyond its text, which may be 2 bytes. */
export const BYTES_PER_CONTAINER = 48;

export interface Measure {
  /**
   * The size of compact JSON text, less one byte for each empty array or object. Counted so,
   * a member weighs the same whether or not it has siblings, and sizes can be kept without recounting.
   */
  bytes: number;
  /** Arrays and objects, which take far more memory than text. */
  containers: number;
  depth: number;
  /** The work of going through it once. */
  steps: number;
}

/** Values in `known` are not gone through again. */
export function measure(value: Json, known?: ReadonlyMap<Json, Measure>): Measure {
  const total: Measure = { bytes: 0, containers: 0, depth: 0, steps: 0 };
  addTo(total, value, 0, known?.size === 0 ? undefined : known);
  return total;
}

/** The memory that a value takes beyond its text. */
export function containerBytes(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  let bytes = BYTES_PER_CONTAINER;
  for (const item of Array.isArray(value) ? value : Object.values(value)) bytes += containerBytes(item);
  return bytes;
}

/** What a member weighs beyond its value. An array's has no key. */
export function slotBytes(key: string | undefined): number {
  return key === undefined ? 1 : jsonBytes(key) + 2;
}

function addTo(total: Measure, value: Json, depth: number, known?: ReadonlyMap<Json, Measure>): void {
  if (typeof value !== 'object' || value === null) {
    total.bytes += jsonBytes(value);
    total.steps++;
    return;
  }
  const found = known?.get(value);
  total.bytes += found?.bytes ?? 1;
  total.containers += found?.containers ?? 1;
  total.steps += found?.steps ?? WORK.container;
  total.depth = Math.max(total.depth, depth + (found?.depth ?? 1));
  if (found) return;
  if (Array.isArray(value)) {
    total.bytes += value.length;
    for (const item of value) addTo(total, item, depth + 1, known);
    return;
  }
  const keys = Object.keys(value);
  total.steps += workOfKeys(keys.length);
  for (const key of keys) {
    total.bytes += slotBytes(key);
    addTo(total, value[key] ?? null, depth + 1, known);
  }
}
