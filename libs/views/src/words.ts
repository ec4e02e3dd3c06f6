// What counts as a word. An id or an address is indexed by its parts, and then checked whole against the ledger.
import type { LedgerEvent } from '@docket/events';
import { isJsonObject, type Json } from '@docket/json';
import { foldWhole } from './search-text';

type Submitted = LedgerEvent<'ProposalSubmitted'>;

/** Past either of these a proposal is too large to index, and each search for a word reads it instead. */
export const INDEXED_LIMITS = { parts: 2000, characters: 100_000 };

/** Scripts that put no space between words, and pictures. Each character of theirs is a part. */
const ALONE = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{Extended_Pictographic}]`;
const JOINED = String.raw`[[\p{L}\p{N}\p{M}]--${ALONE}]`;
const PART = new RegExp(`${ALONE}|${JOINED}+`, 'gv');
const ASCII_PART = /[a-z\d]+/g;
const NOT_ASCII = /[^\0-\x7f]/;
const [STARTS_JOINED, ENDS_JOINED] = [new RegExp(`^${JOINED}`, 'v'), new RegExp(`${JOINED}$`, 'v')];

/** The words that someone typed, folded, and without the punctuation around each. */
export function wordsIn(typed: string): string[] {
  const words = foldWhole(typed)
    .split(' ')
    .flatMap((word) => {
      const parts = [...word.matchAll(PART)];
      const [first, last] = [parts[0], parts.at(-1)];
      return first && last ? word.slice(first.index, last.index + last[0].length) : [];
    });
  return [...new Set(words)];
}

export function partsOf(folded: string): string[] {
  return folded.match(NOT_ASCII.test(folded) ? PART : ASCII_PART) ?? [];
}

export function isOnePart(word: string): boolean {
  return partsOf(word).length === 1;
}

/** Undefined if it is too large. */
export function indexedPartsOf(event: Submitted): Set<string> | undefined {
  const text = wordedTextOf(event);
  if (text.length > INDEXED_LIMITS.characters) return undefined;
  const parts = new Set(partsOf(foldWhole(text)));
  return parts.size > INDEXED_LIMITS.parts ? undefined : parts;
}

/** Its tool or tree, its reference, and each key and value of its arguments or its patch. */
export function wordedTextOf({ data, content }: Submitted): string {
  const { args, patch, reference } = content;
  const texts = [data.tool ?? content.tool, data.tree ?? content.tree, reference];
  const values: (Json | undefined)[] = [args];
  for (const operation of Array.isArray(patch) ? patch : [patch]) {
    if (operation === undefined || !isJsonObject(operation)) values.push(operation);
    else for (const [name, value] of Object.entries(operation)) values.push(unescaped(name, value));
  }
  while (values.length > 0) {
    const value = values.pop();
    if (value === undefined) continue;
    if (value === null || typeof value !== 'object') texts.push(String(value));
    else if (Array.isArray(value)) for (const item of value) values.push(item);
    else for (const [key, item] of Object.entries(value)) values.push(key, item);
  }
  return texts.join(' ');
}

/** Whether a folded text holds the word, and not just inside a longer run of letters and digits. */
export function holdsWord(text: string, word: string): boolean {
  const [opensJoined, closesJoined] = [STARTS_JOINED.test(word), ENDS_JOINED.test(word)];
  for (let at = text.indexOf(word); at !== -1; at = text.indexOf(word, at + 1)) {
    const end = at + word.length;
    if (opensJoined && ENDS_JOINED.test(text.slice(Math.max(0, at - 2), at))) continue;
    if (!closesJoined || !STARTS_JOINED.test(text.slice(end, end + 2))) return true;
  }
  return false;
}

/** In a pointer, the `1` of an escaped slash would otherwise join the word after it. */
function unescaped(name: string, value: Json): Json {
  const isPointer = (name === 'path' || name === 'from') && typeof value === 'string';
  return isPointer ? value.replaceAll('~1', '/').replaceAll('~0', '~') : value;
}
