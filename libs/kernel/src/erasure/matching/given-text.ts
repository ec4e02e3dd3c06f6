// Reads the texts of a request as people type and paste them. No message here repeats a text.
import { badInputAt, Refusal } from '@docket/events';
import { DecodedText } from './decoded-text';
import { decodings } from './decoders';
import { fold } from './folding';
import type { Pattern } from './pattern';
import { phonePattern } from './phone-pattern';
import { wordPattern } from './word-pattern';

const MAX_CHARACTERS = 1024;
const MAX_TEXTS = 100;
/** A list's bullet, quotes, brackets and a link's scheme; and after it, a sentence's or a list's punctuation. */
const LEADING = /^(?:[-*•◦▪>.] |="|[\s'"`<[「『‹,;]|mailto:|tel:)+/;
const TRAILING = /[\s'"`>\]」』›,;.、。]+$/;
const MAILBOX = /^([^<>]+)<([^\s<>]+@[^\s<>]+\.[a-z]{2,})$/;

/** The patterns that find each text. */
export function readTexts(texts: readonly string[]): Pattern[][] {
  if (texts.length === 0) throw badInputAt(['texts'], 'give at least one.');
  if (texts.length > MAX_TEXTS) throw new Refusal('TOO_LARGE', `texts: the limit is ${MAX_TEXTS} at a time.`);
  return texts.map(readText);
}

/** For a value that Docket came upon. One that cannot be searched for has none. */
export function readFound(value: string): Pattern[] {
  try {
    return readText(value, 0);
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}

function readText(text: string, index: number): Pattern[] {
  if (text.length > MAX_CHARACTERS || text.normalize('NFKD').length > 3 * MAX_CHARACTERS)
    throw new Refusal('TOO_LARGE', `the limit is ${MAX_CHARACTERS} characters.`).within(['texts', index]);
  // It may have been copied in its encoded form, from a URL or a log.
  const [readings = []] = decodings(new DecodedText(text));
  const [written = '', ...decoded] = readings.map((reading) =>
    fold(reading).text.replace(/\s+/g, ' ').trim(),
  );
  const isQuoted = /^['"].*['"][,;]?$/.test(written);
  const shortfall = shortfallOf(unwrap(written), isQuoted);
  if (shortfall) throw badInputAt(['texts', index], `${shortfall}.`);
  const forms = [written, ...decoded]
    .map((form) => unwrap(form.includes('@') ? form : form.replace(/(?<=[\p{L}\d)])\+(?=[\p{L}\d])/gu, ' ')))
    .flatMap((form) => MAILBOX.exec(form)?.slice(1).map(unwrap) ?? form);
  return [...new Set(forms)]
    .filter((form) => !shortfallOf(form, isQuoted))
    .map((form) => phonePattern(form) ?? wordPattern(form));
}

function unwrap(text: string): string {
  return text
    .replace(LEADING, '')
    .replace(TRAILING, '')
    .replace(/^\(([^()]*)\)$/, '$1');
}

/** A short text is some other word too, and erasing that cannot be undone. */
function shortfallOf(text: string, isQuoted: boolean): string | undefined {
  const { length } = [...text.normalize()];
  if (/^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u.test(text))
    return length < 2 ? 'needs 2 characters or more' : undefined;
  const isShortName = length === 3 && /^[\p{L}\p{M}]+$/u.test(text);
  if (isShortName && (isQuoted || !/[a-z]/.test(text))) return undefined;
  if (length < 4) {
    const advice = isShortName ? '. To erase a name of 3 letters, put it in quotes' : '';
    return `needs 4 characters or more, apart from any space or quotes around it${advice}`;
  }
  return /[\p{L}\p{N}]/u.test(text) ? undefined : 'needs a letter or a digit';
}
