const MAX_ERROR_CHARACTERS = 2000;
/** An erasure looks for this, and then takes the start of a name before it for the name. */
const MARK = ' […]';

/** Enough of an error's text for the record. */
export function shortenError(text: string): string {
  return shorten(text, MAX_ERROR_CHARACTERS);
}

/** The cut falls between words where it can, since the server would not know half a key for a secret. */
export function shorten(text: string, maxCharacters: number): string {
  if (text.length <= maxCharacters) return text;
  const room = Math.max(0, maxCharacters - MARK.length);
  const [words = text.slice(0, room)] = /^[^]+(?=[\s"'\P{ASCII}])/u.exec(text.slice(0, room + 1)) ?? [];
  return words + MARK;
}
