import { BYTES_PER_CONTAINER } from '@docket/json';

const BYTES_PER_VALUE = 8;
/** V8 keeps such text at two bytes to a character, and knows without looking when there is none. */
const BEYOND_LATIN_1 = /[\u0100-\uffff]/;
const LONG_TEXT = 256;

/** About how much memory a value takes, with a part counted each time that it occurs. It stops once past `limit`. */
export function memoryOf(value: unknown, limit = Infinity): number {
  if (typeof value === 'string') {
    const isWide = value.length > LONG_TEXT && BEYOND_LATIN_1.test(value);
    return BYTES_PER_VALUE + value.length * (isWide ? 2 : 1);
  }
  if (typeof value !== 'object' || value === null) return BYTES_PER_VALUE;
  let bytes = BYTES_PER_CONTAINER;
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length && bytes <= limit; at++) bytes += memoryOf(value[at], limit - bytes);
    return bytes;
  }
  for (const key of Object.keys(value)) {
    if (bytes > limit) break;
    bytes += key.length + memoryOf((value as Record<string, unknown>)[key], limit - bytes);
  }
  return bytes;
}
