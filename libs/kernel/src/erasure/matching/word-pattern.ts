// A name, an address or an id: whole words, with any spacing between them.
import type { DecodedText, Span } from './decoded-text';
import { literal, textAround, type Pattern } from './pattern';

const TELLING_CHARACTERS = 4;
/** From this length, words that are run together are still the name, and no other word. */
const MIN_RUN_TOGETHER = 10;
/** These scripts do not mark where a word ends. Korean does, but joins its particles to a name. */
const UNSPACED =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]/u;
const KATAKANA = /\p{sc=Katakana}|ー|\u3099|\u309a/u;
const WORD = /[\p{L}\p{M}\p{Nd}]/u;
/** The rest of a character: a mark, or the vowel or last consonant of a Korean syllable. */
const UNFINISHED = /^[\p{M}\u1160-\u11ff]/u;
/** Hebrew and Arabic write "and", "to" and the like as the first letter of the next word. */
const PARTICLE = /(?<!\p{L})(?:ו?[בכלמשו]|و?[بلكفو])$/u;
/** Two syllables are part of many Korean words. As a name they start a word, and only a particle follows. */
const SHORT_KOREAN = /^[가-힣]{2}$/;
const KOREAN_PARTICLE = /^[은는이가을를의에께님씨과와도만한랑로으라입아야]/;
const HANGUL = /\p{sc=Hangul}/u;
const EMAIL = /^[^\s@]+@[^\s@]+$/;
const FILE_ENDING = /^\.(?:csv|docx?|eml|html?|jpe?g|json|log|pdf|png|txt|vcf|xlsx?|xml|ya?ml)(?![a-z])/;
/** An account's number, which is printed in groups. */
const ACCOUNT = /^[a-z]{2}\d\d[a-z\d]{11,30}$/;
/** Also as SQL and the shell write one within quotes: '' and '\'' and '"'"'. */
const QUOTES = '[\'"`]{1,32}';
/** A form writes a space as a plus. */
const SPACE = '[\\s+]+';

export function wordPattern(text: string): Pattern {
  const isEmail = EMAIL.test(text);
  const parts = text.match(isEmail ? /[^]/gu : /[,.]? (?:- )?|['"`]+|[^]/gu) ?? [];
  const isPhrase = text.includes(' ');
  const isShortKorean = SHORT_KOREAN.test(text.normalize());
  const pieces = parts.map((part, index) => {
    if (/^['"`]/.test(part)) return isPhrase ? `(?:${QUOTES}|[-_ ])?` : QUOTES;
    if (isEmail) return part === '@' ? '(?:\\+[\\w.-]{1,64})?@' : literal(part);
    const [previous = '', next = ''] = [parts[index - 1], parts[index + 1]];
    if (part.includes(' ')) {
      const mayVanish = text.length > MIN_RUN_TOGETHER || (isUnspaced(previous) && isUnspaced(next));
      return gap(part.trim().replace(' ', ''), mayVanish);
    }
    if (part === '-' && /^\p{L}{2}$/u.test(previous + next)) return `(?:-\\s*|_|${SPACE})`;
    const mayBeSpaced =
      ACCOUNT.test(text) || (isUnspaced(previous) && isUnspaced(part) && !UNFINISHED.test(part));
    return (mayBeSpaced && !isShortKorean && index > 0 ? '[\\s+]*' : '') + literal(part);
  });
  const [first = '', last = ''] = [parts[0], parts.at(-1)];
  return {
    pieces,
    minPieces: isUnspaced(first) && !HANGUL.test(first) ? 2 : TELLING_CHARACTERS,
    standsAlone(folded, match) {
      const [before, after] = textAround(folded, match);
      if (isEmail && isLongerAddress(folded, match)) return false;
      if (isShortKorean && isLongerKoreanWord(before, after)) return false;
      // A digit after a whole name numbers it, but after one word it makes another's handle.
      const joins = (edge: string, neighbour: string = ''): boolean =>
        areOneWord(edge, neighbour) && !(isPhrase && /\d/.test(neighbour) && !/\d/.test(edge));
      return !(
        (joins(first, [...before].at(-1)) && !(isPhrase && PARTICLE.test(before))) ||
        joins(last, [...after][0]) ||
        UNFINISHED.test(after) ||
        (/\d/.test(first) && /\d\.$/.test(before)) ||
        (/\d/.test(last) && /^\.\d/.test(after)) ||
        (last === 'n' && /^'t\b/.test(after))
      );
    },
  };
}

/** Between two words. A file's name or a URL has one of `._-` there, and a list may leave out a comma. */
function gap(punctuation: string, mayVanish: boolean): string {
  const marks = [...punctuation].map((mark) => `(?:[\\s+]*${literal(mark)})?`).join('');
  return `(?:${marks}${SPACE}|[._${punctuation.replace('-', '')}-])${mayVanish ? '?' : ''}`;
}

function isUnspaced(character: string): boolean {
  return UNSPACED.test(character) && WORD.test(character);
}

function areOneWord(edge: string, neighbour: string): boolean {
  if (KATAKANA.test(edge) && KATAKANA.test(neighbour)) return true;
  return [edge, neighbour].every((each) => WORD.test(each) && !UNSPACED.test(each));
}

function isLongerKoreanWord(before: string, after: string): boolean {
  return (
    HANGUL.test(before.slice(-1)) ||
    (HANGUL.test(after.charAt(0)) && !KOREAN_PARTICLE.test(after.normalize()))
  );
}

function isLongerAddress(folded: DecodedText, match: Span): boolean {
  const [before, after] = textAround(folded, match);
  if (/^[.-][a-z\d]/.test(after) && !FILE_ENDING.test(after)) return true;
  // A letter before a quote may be the prefix of a Python or SQL string.
  if (/[a-z\d](?:[._-]|__)$|\b(?![befnru]')[a-z]'+$/.test(before)) return true;
  const at = folded.text.slice(match.start, match.end).indexOf('@');
  if (at === -1 || !/[a-z\d]\+$/.test(before)) return false;
  // In a form the @ is escaped and a space is a bare plus. A plus that is escaped alike is the address's own.
  const widthAt = (index: number): number => {
    const { start, end } = folded.locate({ start: index, end: index + 1 });
    return end - start;
  };
  return widthAt(match.start - 1) >= widthAt(match.start + at);
}
