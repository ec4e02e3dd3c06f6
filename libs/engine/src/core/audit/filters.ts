// Which of a read's arguments say what was asked for.
import { isJsonObject, type Json, type JsonObject } from '@docket/json';

/** These say how it was fetched, so all pages of one search have one filter. */
const PAGING = ['first', 'after', 'order', 'waitMs'];

/** Undefined if nothing was narrowed. */
export function filterOf(input: object): JsonObject | undefined {
  const { where, ...rest } = JSON.parse(JSON.stringify(input)) as JsonObject;
  const given = Object.entries({ ...rest, ...(isJsonObject(where) && where) }).filter(
    ([name, value]: [string, Json]) => value !== null && value !== '' && !PAGING.includes(name),
  );
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

/**
 * The filter of a read that found nothing is not kept. Otherwise whoever checks an erasure, by searching for what
 * was erased, would write it back.
 */
export function isNothing(result: unknown): boolean {
  if (result === null || result === undefined) return true;
  const { nodes = result, exists } = result as { nodes?: unknown; exists?: boolean };
  return exists === false || (Array.isArray(nodes) && nodes.length === 0);
}
