// Takes out of a text the differences that do not make it another name: case, accents, width and the like.
import type { Decoder, DecodedText } from './decoded-text';

const MAX_REMEMBERED = 50_000;
const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\u0640]/gu;
/** Of Latin, Greek, Cyrillic, Hebrew and Arabic. In other scripts a mark is a vowel or makes another letter. */
const ACCENTS =
  /[\u0300-\u036f]|[\u1ab0-\u1aff]|[\u1dc0-\u1dff]|[\u0591-\u05bd]|[\u05c1\u05c2\u05c7]|[\u064b-\u065f\u0670]/g;
const PUNCTUATION: [RegExp, string][] = [
  [/[‘’‚‛′´ʹʻʼʽ׳＇]/g, "'"],
  [/[“”„‟″«»]/g, '"'],
  [/[\p{Pd}−]/gu, '-'],
  [/[\p{White_Space}・･]/gu, ' '],
  [/[⁄∕]/g, '/'],
];
/** Letters that Unicode does not take apart. */
const LETTERS: Record<string, string> = {
  æ: 'ae',
  ð: 'd',
  đ: 'd',
  ħ: 'h',
  ł: 'l',
  ø: 'o',
  œ: 'oe',
  þ: 'th',
  ک: 'ك',
  ی: 'ي',
};

const remembered = new Map<string, string>();

const CHARACTERS: Decoder = {
  pattern: /[^\p{ASCII}]\p{M}{0,30}|\p{ASCII}\p{M}{1,30}/gu,
  decode(character) {
    let folded = remembered.get(character);
    if (folded === undefined) {
      if (remembered.size >= MAX_REMEMBERED) remembered.clear();
      remembered.set(character, (folded = foldCharacter(character)));
    }
    return folded;
  },
};

export function fold(reading: DecodedText): DecodedText {
  const folded = /[\x80-\uffff]/.test(reading.text) ? reading.through(CHARACTERS) : reading;
  return folded.withText(folded.text.toLowerCase());
}

/** A character comes with its marks. */
function foldCharacter(character: string): string {
  const visible = PUNCTUATION.reduce(
    (text, [pattern, plain]) => text.replace(pattern, plain),
    character.replace(INVISIBLE, ''),
  );
  // A footnote's number or a trade mark's sign would become part of the word before it.
  const parts = /^[\p{No}\p{So}]/u.test(visible) ? visible : visible.normalize('NFKD');
  return [...parts.replace(ACCENTS, '')]
    .map((part) => part.toLowerCase().toUpperCase().toLowerCase())
    .map((part) => LETTERS[part] ?? (/\p{Nd}/u.test(part) ? digitOf(part) : part))
    .join('');
}

/** Unicode keeps each script's digits in order, in runs of ten. */
function digitOf(digit: string): string {
  const code = digit.codePointAt(0) ?? 0;
  let first = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first--;
  return String((code - first) % 10);
}
