// Which values point to one person wherever they stand. A name, a town or a date never does.
import { TOKEN } from '../../model/erasure-tokens';

const MAX_LENGTH = 256;
const MIN_ID_LENGTH = 8;
const MIN_STREET_LENGTH = 11;
const MIN_DIGITS = 8;
const EMAIL = /^[^\s@]+@[^\s@]+\.\p{L}{2,}$/u;
const DIGITS = /^[\d +()./-]+$/;
const DATE_OR_AMOUNT =
  /^(?:(?:19|20)\d\d[-./]?[01]?\d[-./]?[0-3]?\d(?:$|[T ])|\d\d?[-./ ]\d\d?[-./ ](?:19|20)\d\d(?:$| )|-?\d+\.\d+$)/;
const WRITTEN_DATE =
  /^\d\d?\S{0,2}[ -](?:\p{L}+[ .,-]+){1,3}\d{4}$|^\p{L}+\.? \d\d?\p{L}{0,2},? \d{4}$|^\p{L}+ \d{4}$/u;
/** A house's number, before or after the name of its street. */
const STREET = /^\d\S*,? \p{L}|^\p{L}\S*(?: \S+){0,4} \d\S*$/u;
const CONTACT_FIELD = /mail|phone|mobile|^tel$|^cell$/i;

export function isEmail(text: string): boolean {
  return text.length <= MAX_LENGTH && EMAIL.test(text);
}

/** An email address, a long number, an id of letters and digits, or a street with its number. */
export function isDistinctive(text: string): boolean {
  if (text.length < MIN_ID_LENGTH || text.length > MAX_LENGTH || TOKEN.test(text)) return false;
  if (isEmail(text)) return true;
  if (DATE_OR_AMOUNT.test(text) || WRITTEN_DATE.test(text)) return false;
  if (DIGITS.test(text)) return text.replace(/\D/g, '').length >= MIN_DIGITS;
  if (!/\s/.test(text))
    return /\d/.test(text) && /\p{L}/u.test(text) && /^[#\p{L}\d].*[\p{L}\d]$/u.test(text);
  return text.length >= MIN_STREET_LENGTH && STREET.test(text);
}

/** Whether a field's name says that it holds a way to reach the person. */
export function isContactField(name: string): boolean {
  return CONTACT_FIELD.test(name);
}

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
}
