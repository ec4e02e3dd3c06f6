// A phone number is its digits, however they are punctuated, and with or without its country's code.
import { textAround, type Pattern } from './pattern';

/** With fewer, a number is as likely to be an amount, a year or a count. */
export const MIN_PHONE_DIGITS = 7;
/** A shorter number without its leading 0, or with a country's code before it, is another number. */
const MIN_NATIONAL_DIGITS = 8;
const TELLING_DIGITS = 4;
/** No country's code begins with another's. */
const COUNTRY = '(?:[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|[2-9]\\d\\d)';
const GAP = '[\\s+]*(?:[-./_()ー][\\s+]*){0,3}';
/** In these the punctuation counts: 1.11.1985 is not 11.1.1985. */
const DATE_OR_HOST =
  /^(?:\d\d?([-./])\d\d?\1\d{4}|(?:19|20)\d\d([-./])[01]?\d\2[0-3]?\d|[12]?\d?\d(?:\.[12]?\d?\d){3})$/;
const DECIMAL = /^\d+\.(\d+)$/;

/** Undefined if the folded text is no phone number. */
export function phonePattern(text: string): Pattern | undefined {
  const digits = text.replace(/\D/g, '');
  const isAmount = /^\d+\.\d\d?$/.test(text);
  if (!/^[\d +()./-]+$/.test(text) || digits.length < MIN_PHONE_DIGITS || isAmount || DATE_OR_HOST.test(text))
    return undefined;
  const { country, national, hasTrunk } = takeApart(text, digits);
  const isWhole = country !== undefined || national.length >= MIN_NATIONAL_DIGITS;
  const codes = country === undefined ? [`(?:\\+|00) ?${COUNTRY}`] : [`(?:\\+ ?|00 ?)?${country}`];
  // North America's code is also dialled at home, with no plus.
  if (country === undefined && !hasTrunk && national.length === 10) codes.push('1');
  const code = isWhole ? `(?:(?:${codes.join('|')})${GAP})?` : '';
  const trunk = hasTrunk || country !== undefined ? `(?:0${GAP})?` : '';
  const opening = '(?:\\((?=[+\\d]{1,6}\\)))?';
  const lastGroup = /\d+$/.exec(text)?.[0];
  return {
    pieces: [
      `(?<!\\d)${opening}${code}${trunk}`,
      ...[...national].flatMap((digit, index) => (index === 0 ? digit : [GAP, digit])),
    ],
    minPieces: TELLING_DIGITS * 2,
    standsAlone(folded, match) {
      const [before, after] = textAround(folded, match);
      const found = folded.text.slice(match.start, match.end);
      const decimals = DECIMAL.exec(found)?.[1];
      const isAbroad = country !== undefined && new RegExp(`(?<!\\w)\\+${COUNTRY}[ -]$`).test(before);
      const goesOn = (mark: string): boolean =>
        (mark === '.' || found.includes(mark)) &&
        ((after[0] === mark && /^.(?!0\b)\d/.test(after)) ||
          (isWhole && before.endsWith(mark) && /\d.$/.test(before)));
      return !(
        /^\d/.test(after) ||
        goesOn('.') ||
        goesOn('-') ||
        isAbroad ||
        DATE_OR_HOST.test(found) ||
        (decimals !== undefined && decimals !== lastGroup)
      );
    },
  };
}

/** The trunk is the 0 that is dialled only from within the country. */
function takeApart(text: string, digits: string): { country?: string; national: string; hasTrunk: boolean } {
  const isInternational = /^\(?\+|^1[ (.-]/.test(text) || /^00[1-9]\d{9}/.test(digits);
  const [, country, rest = ''] = new RegExp(`^(?:00)?(${COUNTRY})0?(\\d+)$`).exec(digits) ?? [];
  if (isInternational && rest.length >= MIN_PHONE_DIGITS) return { country, national: rest, hasTrunk: false };
  const hasTrunk = /^0[1-9]/.test(digits) && digits.length > MIN_NATIONAL_DIGITS;
  return { national: hasTrunk ? digits.slice(1) : digits, hasTrunk };
}
