import { jsonBytes, type Json } from '@docket/json';

/**
 * A little under the size of a value as JSON, with a part counted each time that it occurs. It stops once past
 * `limit`, since a value whose parts are shared can be far larger than the memory that it takes.
 */
export function writtenBytes(value: unknown, limit: number): number {
  if (typeof value !== 'object' || value === null) return value === undefined ? 0 : jsonBytes(value as Json);
  let bytes = 1;
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length && bytes <= limit; at++)
      bytes += 1 + writtenBytes(value[at], limit - bytes);
    return bytes;
  }
  for (const [key, member] of Object.entries(value)) {
    if (bytes > limit) break;
    bytes += key.length + 1 + writtenBytes(member, limit - bytes);
  }
  return bytes;
}
