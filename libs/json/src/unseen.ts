// Characters that take no room, pass for a space or reorder their neighbours, and so let one text pass for another.
const { raw } = String;

/** Format characters that are drawn, such as the Arabic number sign. */
const DRAWN = raw`[\u0600-\u0605\u06dd\u070f\u0890\u0891\u08e2\u{110bd}\u{110cd}]`;
/** The empty Braille cell, the place of a missing object, and the null notehead. */
const BLANK = raw`\u2800\ufffc\u{1d159}`;
const UNSEEN = raw`(?![ \t\n]|${DRAWN})[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Z}\p{DI}\p{NChar}${BLANK}]`;

const lettersOf = (scripts: string): string =>
  raw`(?:(?=\p{L})[${scripts.replace(/(\w+) ?/g, raw`\p{sc=$1}`)}])`;

/** Marks that are drawn. A variation selector counts as a mark too. */
const MARKS = raw`(?:(?!\p{DI})\p{M}){0,3}`;
const CURSIVE = lettersOf('Arabic Syriac Nko Mongolian Adlam');
/** Arabic letters such as alef, dal, reh and waw, which never join the next one. */
const JOINS_NO_NEXT = raw`[\u0621-\u0625\u0627\u0629\u062f-\u0632\u0648\u0671-\u0677\u0688-\u0699\u06c0\u06c3-\u06cb\u06cd\u06cf\u06d2\u06d3\u06ee\u06ef]`;
const JOINS_NEXT = raw`(?!${JOINS_NO_NEXT})${CURSIVE}${MARKS}`;
const INDIC = lettersOf('Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Mymr Khmr');
const VIRAMA = raw`[\u094d\u09cd\u0a4d\u0acd\u0b4d\u0bcd\u0c4d\u0ccd\u0d4d\u0dca\u1039\u103a\u17d2]`;
const MONGOLIAN = lettersOf('Mongolian');
const MONGOLIAN_VARIANT = raw`[\u180b-\u180d\u180f]`;
const CJK = lettersOf('Han Hiragana Katakana Hangul');
const PICTURE = raw`\p{Extended_Pictographic}`;
const TAG = raw`[\u{e0061}-\u{e007a}\u{e007f}]`;
const tags = (text: string): string =>
  text.replace(/./gs, (char) => String.fromCodePoint(0xe0000 + char.charCodeAt(0)));
/** England, Scotland and Wales. Any other run of tags is drawn as a plain black flag, or not at all. */
const FLAG = raw`\u{1f3f4}(?:${['gbeng', 'gbsct', 'gbwls'].map(tags).join('|')})\u{e007f}`;

/** Where such a character is a part of ordinary writing. Each excuses one character, so a run of them is marked. */
const IN_PLACE = [
  raw`\r\n`,
  // Persian and its like: it parts letters that would join, or gives a last letter its joining form.
  raw`(?<=${JOINS_NEXT})(?:\u200c${CURSIVE}|\u200d(?![\p{L}\p{DI}]))`,
  // Indic scripts: it chooses the form of a conjunct or of a vowel sign.
  raw`(?<=${INDIC}${MARKS}${VIRAMA})[\u200c\u200d]`,
  raw`(?<=${INDIC}${MARKS})[\u200c\u200d](?=\p{M})[\u0900-\u0dff]`,
  raw`(?<=${MONGOLIAN})${MONGOLIAN_VARIANT}`,
  raw`(?<=${MONGOLIAN}${MONGOLIAN_VARIANT}?)[\u180e\u202f]${MONGOLIAN}`,
  raw`(?<=\p{Unified_Ideograph})[\ufe00-\ufe02\u{e0100}-\u{e011f}]`,
  raw`(?<=${CJK}|[\u3001-\u303f\u30fc\uff01-\uff60])\u3000(?!\s)`,
  raw`(?<=${PICTURE})[\ufe0e\ufe0f]`,
  raw`(?<=[0-9#*])\ufe0f\u20e3`,
  raw`(?<=${PICTURE}[\p{Emoji_Modifier}\ufe0f]?)\u200d${PICTURE}`,
  raw`(?<=(?=${FLAG})\u{1f3f4}${TAG}{0,5})${TAG}`,
].join('|');

/** Made when first needed, since that takes milliseconds, which the hook would pay at every call. */
let unseen: RegExp | undefined, inPlace: RegExp | undefined;

/** As in U+00AD. */
export function codePointOf(char: string): string {
  return `U+${(char.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}

/** Puts a mark for each unseen character that is out of place, in as much of the text as `length` allows. */
export function markUnseen(text: string, mark: (char: string) => string, length = text.length): string {
  const splitsPair = (text.codePointAt(length - 1) ?? 0) > 0xffff;
  unseen ??= new RegExp(UNSEEN, 'gu');
  return text.slice(0, splitsPair ? length - 1 : length).replace(unseen, (char, index: number) => {
    inPlace ??= new RegExp(IN_PLACE, 'uy');
    inPlace.lastIndex = index;
    return inPlace.test(text) ? char : mark(char);
  });
}

/** Spells them out, as in ⟨U+00AD⟩. */
export function reveal(text: string, length?: number): string {
  return markUnseen(text, (char) => `⟨${codePointOf(char)}⟩`, length);
}
