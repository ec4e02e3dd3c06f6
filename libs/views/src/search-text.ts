// What the one search box looks in. Letter case is folded here and not in SQL, so that both databases find the same.

/** Of a longer name or reference only the start is searched, which bounds the time that one look can take. */
export const SEARCHED_LENGTH = 500;
/** No folded text holds it, so a match never spans two. */
const SEPARATOR = '\n';
const PLAIN = /^[!-~]*$/;

/** The same for texts that differ only in letter case, in how a letter is composed, or in spacing. */
export function foldText(text: string): string {
  const start = text.slice(0, SEARCHED_LENGTH);
  if (PLAIN.test(start)) return start.toLowerCase();
  return (
    start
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
      .slice(0, 2 * SEARCHED_LENGTH)
      .toWellFormed()
  );
}

export function searchTextOf(...texts: (string | null | undefined)[]): string {
  return texts.map((text) => (text ? foldText(text) : '')).join(SEPARATOR);
}
