import { isJsonObject, type Json, type JsonObject } from '@docket/json';
import { TOKEN } from '../model/erasure-tokens';
import { matchesParts } from '../rules/resources/pattern';

/** Whether erasures could have turned `original` into `erased`. A token stands for any text. */
export function couldHaveBeen(erased: Json | undefined, original: Json | undefined): boolean {
  if (typeof erased === 'string') {
    if (typeof original === 'number') return TOKEN.test(erased) && fitsAroundTokens(erased, String(original));
    return typeof original === 'string' && fitsAroundTokens(erased, original);
  }
  if (Array.isArray(erased)) {
    return (
      Array.isArray(original) &&
      erased.length === original.length &&
      erased.every((item, index) => couldHaveBeen(item, original[index]))
    );
  }
  if (!isJsonObject(erased) || !isJsonObject(original)) return erased === original;
  // An erasure keeps the order of keys, so those that it renamed pair off.
  const [renamed, gone] = [keysMissingFrom(original, erased), keysMissingFrom(erased, original)];
  const formerKeys = new Map(renamed.map((key, index) => [key, gone[index]]));
  return (
    couldHaveBeen(renamed, gone) &&
    Object.entries(erased).every(([key, value]) => couldHaveBeen(value, original[formerKeys.get(key) ?? key]))
  );
}

function keysMissingFrom(object: JsonObject, other: JsonObject): string[] {
  return Object.keys(other).filter((key) => !Object.hasOwn(object, key));
}

function fitsAroundTokens(erased: string, original: string): boolean {
  return matchesParts(erased.split(TOKEN), original);
}
