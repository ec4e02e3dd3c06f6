// What the one search box looks in. Letter case is folded here and not in SQL, so that both databases find the same.

/** Of a longer name or reference only the start is searched, which bounds the time that one look can take. */
export const SEARCHED_LENGTH = 500;
/** No folded text holds it, so a match never spans two. */
const SEPARATOR = '\n';
const ASCII = /^[\0-\x7f]*$/;

/** The start of a text, folded. */
export function foldText(text: string): string {
  return foldWhole(text.slice(0, SEARCHED_LENGTH))
    .slice(0, 2 * SEARCHED_LENGTH)
    .toWellFormed();
}

/** The same for texts that differ only in letter case, in how a letter is composed, or in spacing. */
export function foldWhole(text: string): string {
  if (ASCII.test(text)) return text.toLowerCase().replace(/[^!-~]{2,}|[^ -~]/g, ' ');
  return (
    text
      .toWellFormed()
      .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
      .normalize('NFKC')
      // By way of capitals, so that ß, ẞ and SS meet, and so do the Turkish ı and İ with i.
      .toLowerCase()
      .toUpperCase()
      .toLowerCase()
      .replaceAll('ς', 'σ')
      .replaceAll('i\u0307', 'i')
      .normalize('NFC')
      .replace(/\p{Pd}/gu, '-')
      .replace(/[\s\p{Cc}]+/gu, ' ')
  );
}

export function searchTextOf(...texts: (string | null | undefined)[]): string {
  return texts.map((text) => (text ? foldText(text) : '')).join(SEPARATOR);
}
