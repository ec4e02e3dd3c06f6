import { hash } from 'node:crypto';
import { canonicalJson, isJsonObject, type Json } from '@docket/json';
import { foldName } from '../resources/names';

/** The digest under which a budget counts a key. It is salted, so that no table made beforehand reads it. */
export function bucketOf(salt: string, budget: string, key: Json): number {
  const digest = hash('sha256', `${salt}\n${budget}\n${canonicalJson(inAnySpelling(key))}`, 'hex');
  return parseInt(digest.slice(0, 13), 16);
}

/** A tool may well take `a7`, ` A7` and `A7` for one order, or 7 and "7". */
function inAnySpelling(key: Json): Json {
  if (Array.isArray(key)) return key.map(inAnySpelling);
  if (isJsonObject(key))
    return Object.fromEntries(Object.entries(key).map(([name, part]) => [name, inAnySpelling(part)]));
  return foldName(String(key));
}
