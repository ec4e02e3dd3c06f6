// Text is compared in its letter case. But some values mean the same in any case, and a comparison that misses
// one of those by case alone fails, so that `Eve@Evil.com` does not pass a DENY on `eve@evil.com`.
import { celMethod, CelScalar, type CelFunc } from '@bufbuild/cel';
import { caseless } from './unicode';

const { BOOL, STRING } = CelScalar;
const MAX_LENGTH = 2048;
const HOST = String.raw`[\w\u00a1-\uffff-]+(?:\.[\w\u00a1-\uffff-]+)+`;
const FORMS = {
  boolean: 'true|false',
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

export const DIFFERS_IN_CASE = 'two values differ only in letter case: compare them after lowerAscii()';

export function isOfAnyCase(text: string): boolean {
  return text.length <= MAX_LENGTH && ANY_CASE.test(text);
}

/** Such as `@evil.com`, `.pem` or `https://`. */
export function isPartOfAddress(text: string): boolean {
  return /[.@]\w|:\/\//.test(text) && !text.includes(' ');
}

export function differInCaseAlone(left: string, right: string): boolean {
  return left.length === right.length && isOfAnyCase(left) && caseless(left) === caseless(right);
}

/** The spellings under which such a value is usually listed. */
export function usualSpellingsOf(text: string): string[] {
  if (!isOfAnyCase(text)) return [];
  return [
    text.replace(/[A-Z]+/g, (run) => run.toLowerCase()),
    text.replace(/[a-z]+/g, (run) => run.toUpperCase()),
  ];
}

export const SEARCH_METHODS: CelFunc[] = Object.entries(SEARCHES).map(([name, finds]) =>
  celMethod(name, STRING, [STRING], BOOL, function (part) {
    if (finds(this, part)) return true;
    if (isPartOfAddress(part) && isOfAnyCase(this) && finds(caseless(this), caseless(part)))
      throw new Error(DIFFERS_IN_CASE);
    return false;
  }),
);
