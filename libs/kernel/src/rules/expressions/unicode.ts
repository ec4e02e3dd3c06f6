// Unicode never changes how an assigned character is normalised or paired by case, but each Node knows more characters.
// So only those of Unicode 15, which every supported Node knows, are given to it.
import { characters as unassigned } from 'regenerate-unicode-properties/General_Category/Unassigned';

/** All but the commonest characters that neither change in normal form C nor join what comes before them. */
const MAY_BE_DECOMPOSED =
  // eslint-disable-next-line no-misleading-character-class -- Each is matched alone.
  /[\u0300-\u03ff\u0483-\u200f\u20d0-\u218f\u2329\u232a\u2adc-\u33ff\ua000-\uabff\ud7a4-\uffff]/;
const NOT_ASCII = /[\u0080-\uffff]/;
// Sorting a run of accents takes quadratic time, so it is cut at a length that no language needs.
const LEFT_AS_IS = new RegExp(`(${unassigned.toString({ hasUnicodeFlag: true })}{1,256}|\\p{M}{32})`, 'u');

export function isAscii(text: string): boolean {
  return !NOT_ASCII.test(text);
}

export function mayBeDecomposed(text: string): boolean {
  return MAY_BE_DECOMPOSED.test(text);
}

/** Normal form C: each accent is joined to its letter. */
export function composed(text: string): string {
  return mayBeDecomposed(text) ? mapKnown(text, (part) => part.normalize('NFC')) : text;
}

/** Normal form D: each accent follows its letter. */
export function decomposed(text: string): string {
  return mapKnown(text, (part) => part.normalize('NFD'));
}

/** One form for every letter case and normal form. By way of the capital, which joins ſ with s and ς with σ. */
export function caseless(text: string): string {
  if (isAscii(text)) return text.toLowerCase();
  return mapKnown(text, (part) => part.normalize('NFD').toLowerCase().toUpperCase().toLowerCase());
}

/** Stricter than `caseless`: it never takes ı for i or ß for ss, which would name another address. */
export function lowerCased(text: string): string {
  if (isAscii(text)) return text.toLowerCase();
  return mapKnown(text, (part) => part.normalize('NFD').toLowerCase().replaceAll('ς', 'σ'));
}

function mapKnown(text: string, change: (part: string) => string): string {
  return text
    .split(LEFT_AS_IS)
    .map((part, index) => (index % 2 === 0 ? change(part) : part))
    .join('');
}
