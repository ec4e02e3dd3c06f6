const MAX_CHARACTERS = 2000;
/** An erasure looks for this, and then takes the start of a name before it for the name. */
const MARK = ' […]';

/**
 * Enough of an error's text for the record. The cut falls between words where it can, since the server
 * would not know half a key for a secret.
 */
export function shortenError(text: string): string {
  if (text.length <= MAX_CHARACTERS) return text;
  const room = MAX_CHARACTERS - MARK.length;
  const [words = text.slice(0, room)] = /^[^]+(?=[\s"'\P{ASCII}])/u.exec(text.slice(0, room + 1)) ?? [];
  return words + MARK;
}
