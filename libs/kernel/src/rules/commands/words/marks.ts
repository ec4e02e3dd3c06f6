// A word, once the shell has expanded it, is a plain string. What is not literal in it is marked with one of Unicode's
// noncharacters, so that the mark survives slicing, joining, and being parsed again by `sh -c`.

/** A text that may hold marks. */
export type Word = string;

/** Wildcards: an unquoted `*`, a `*` that also matches a leading dot, `?`, and the `[` of a class. */
export const STAR = '\ufdd0';
export const DOT_STAR = '\ufdd1';
export const ONE = '\ufdd2';
export const CLASS = '\ufdd3';
/** Stands for the `$` of something whose value is unknown, such as `$TARGET`. */
export const UNKNOWN = '\ufdd4';
/** Unknown, and from the network. */
export const DOWNLOADED = '\ufdd5';
/** Shown as nothing. The text around it is likely, but not certain. */
export const DOUBT = '\ufdd6';
/** Unknown, but only a piece of a name: a process id, a counter, the random part of `mktemp`. */
export const NUMBER = '\ufdd7';
/** The home folder and the working folder, where the context does not say which they are. */
export const HOME = '\ufdd8';
export const HERE = '\ufdd9';
/** These four last only while a word is expanded. */
export const BREAK = '\ufdda';
export const [OPEN, COMMA, CLOSE] = ['\ufddb', '\ufddc', '\ufddd'];

export const SOME_TEXT = `${UNKNOWN}…`;
export const ANY_FOLDERS = STAR + STAR;

const SHOWN = ['*', '*', '?', '[', '$', '$…', '', '$#', '~', '.', ' ', '{', ',', '}'];
const MARK = /[\ufdd0-\ufddd]/;
const MARKS = /[\ufdd0-\ufddd]/g;
const WILDCARDS: Record<string, string> = { '*': STAR, '?': ONE, '[': CLASS };

export function isLiteral(word: Word): boolean {
  return !MARK.test(word);
}

export function isOpaque(word: Word): boolean {
  return /[\ufdd4-\ufdd6]/.test(word);
}

export function hasWildcard(word: Word): boolean {
  return /[\ufdd0-\ufdd3]/.test(word);
}

export function shown(word: Word): string {
  return isLiteral(word) ? word : word.replace(MARKS, (mark) => SHOWN[mark.charCodeAt(0) - 0xfdd0] ?? '');
}

/** For any text from outside, which must not bring marks of its own. */
export function literal(text: string): Word {
  return text.replace(MARKS, '\ufffd');
}

export function withWildcards(word: Word): Word {
  return word.replace(/[*?]|\[(?=[^/[]+\])/g, (character) => WILDCARDS[character] ?? character);
}

export function baseName(word: Word): Word {
  let end = word.length;
  while (end > 1 && word[end - 1] === '/') end--;
  return word.slice(word.lastIndexOf('/', end - 1) + 1, end);
}

/** ASCII alone, since the rest differs between releases of Node. */
export function lowerAscii(text: string): string {
  return /[A-Z]/.test(text) ? text.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase()) : text;
}
