// Unicode never changes how an assigned character is normalised, but each Node knows more characters.
// So only those of Unicode 15, which every supported Node knows, are given to it.
import { characters as unassigned } from 'regenerate-unicode-properties/General_Category/Unassigned';

const MAY_BE_DECOMPOSED = /[\u0300-\uffff]/;
const MAY_BE_COMPOSED = /[\u00c0-\uffff]/;
// Sorting a run of accents takes quadratic time, so it is cut at a length that no language needs.
const LEFT_AS_IS = new RegExp(`(${unassigned.toString({ hasUnicodeFlag: true })}{1,256}|\\p{M}{32})`, 'u');

export function mayBeDecomposed(text: string): boolean {
  return MAY_BE_DECOMPOSED.test(text);
}

/** Normal form C: each accent is joined to its letter. */
export function composed(text: string): string {
  return mayBeDecomposed(text) ? normalised(text, 'NFC') : text;
}

/** Normal form D: each accent follows its letter. */
export function decomposed(text: string): string {
  return MAY_BE_COMPOSED.test(text) ? normalised(text, 'NFD') : text;
}

function normalised(text: string, form: 'NFC' | 'NFD'): string {
  return text
    .split(LEFT_AS_IS)
    .map((part, index) => (index % 2 === 0 ? part.normalize(form) : part))
    .join('');
}
