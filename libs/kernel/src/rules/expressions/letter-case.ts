// Text is compared in its letter case. But some values mean the same in any case, and a comparison that misses
// one of those by case or by a space around it alone fails, so that `Eve@Evil.com` does not pass a DENY on `eve@evil.com`.
import { celMethod, CelScalar, type CelFunc } from '@bufbuild/cel';
import { meteredMatch } from './metering';
import { compilePattern } from './patterns';
import { caseless } from './unicode';

const { BOOL, STRING } = CelScalar;
const MAX_LENGTH = 2048;
const HOST = String.raw`[\w\u00a1-\uffff-]+(?:\.[\w\u00a1-\uffff-]+)+`;
const FORMS = {
  boolean: 'true|false',
  digits: String.raw`\d+`,
  httpMethod: 'get|head|post|put|patch|delete|options',
  currency: 'usd|eur|gbp|jpy|cny|chf|cad|aud|nzd|hkd|sgd|inr|krw|brl|mxn|sek|nok|dkk|pln|czk|zar|btc|eth',
  hostOrMailAddress: `(?:[^ @]+@)?${HOST}`,
  url: '[a-z][a-z+]*://[^ ]*',
  uuid: String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`,
  hexadecimal: String.raw`0x[\da-f]+|[\da-f]{32,}`,
  iban: String.raw`[a-z]{2}\d\d[\da-z]{11,30}`,
};
const ANY_CASE = new RegExp(`^(?:${Object.values(FORMS).join('|')})$`, 'i');

export const SEARCHES: Record<string, (text: string, part: string) => boolean> = {
  contains: (text, part) => text.includes(part),
  startsWith: (text, part) => text.startsWith(part),
  endsWith: (text, part) => text.endsWith(part),
};

export const DIFFERS_IN_CASE =
  'two values differ only in letter case or outer space: compare them after lowerAscii() or trim()';

export function isOfAnyCase(text: string): boolean {
  return text.length <= MAX_LENGTH && ANY_CASE.test(text.trim());
}

/** Such as `@evil.com`, `.pem` or `https://`. */
export function isPartOfAddress(text: string): boolean {
  return /[.@]\w|:\/\//.test(text) && !text.includes(' ');
}

export function differInCaseAlone(left: string, right: string): boolean {
  if (left.length > MAX_LENGTH || right.length > MAX_LENGTH) return false;
  const [a, b] = [left.trim(), right.trim()];
  return a.length === b.length && isOfAnyCase(a) && caseless(a) === caseless(b);
}

export function matchesPattern(text: string, pattern: string): boolean {
  const test = (given: string, source: string): boolean => meteredMatch(given, source, compilePattern);
  if (test(text, pattern)) return true;
  if (!isPatternOfAddress(pattern) || !isOfAnyCase(text)) return false;
  // A dotted name may be a file's, and a pattern may well ask for a capital in that.
  if (test(caseless(text.trim()), /@|:\/\//.test(text) ? `(?i)${pattern}` : pattern))
    throw new Error(DIFFERS_IN_CASE);
  return false;
}

/** Such as `@(evil|bad)`, `\.pem$` or `^https?://`. */
export function isPatternOfAddress(pattern: string): boolean {
  return /@|(?:\.|\[\.\])[\w(]|:\\?\//.test(pattern) && !pattern.includes(' ');
}

export const SEARCH_METHODS: CelFunc[] = Object.entries(SEARCHES).map(([name, finds]) =>
  celMethod(name, STRING, [STRING], BOOL, function (part) {
    if (finds(this, part)) return true;
    if (isPartOfAddress(part) && isOfAnyCase(this) && finds(caseless(this.trim()), caseless(part)))
      throw new Error(DIFFERS_IN_CASE);
    return false;
  }),
);
