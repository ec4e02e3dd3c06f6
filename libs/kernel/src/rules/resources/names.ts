// Node's Unicode data grows with each release, so all that is used here is pinned or long settled.
import { nfkd } from 'unorm';

/** No resource is longer, so a longer name matches no rule's however it is folded. */
const MAX_FOLDED_LENGTH = 2048;
/** A name that only its letter case keeps from being folded. */
export const PLAIN = /^[!-~]*$/;
const INVISIBLE =
  // eslint-disable-next-line no-misleading-character-class -- Each is matched alone.
  /[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\u{1d173}-\u{1d17a}\u{e0000}-\u{e0fff}]/gu;
/** What a word processor makes of a hyphen. */
const DASHES = /[\u2010-\u2015\u2212]/g;
const CASED =
  /[A-Z\u00df-\u0587\u10a0-\u10ff\u13a0-\u13fd\u1c90-\u1cbf\u1e00-\u1fff\u2c00-\u2cf3\ua640-\ua69b]/g;

/** One form for all the spellings of a name: any letter case, Unicode form, dash, invisible marks and outer space. */
export function foldName(name: string): string {
  if (PLAIN.test(name)) return name.toLowerCase();
  const visible = name.replace(INVISIBLE, '').trim();
  if (visible.length > MAX_FOLDED_LENGTH) return visible;
  return (
    visible
      .replace(/[^ -~]/gu, (character) => nfkd(character))
      // This puts accents in order. Over a whole name it could take quadratic time.
      .replace(/[^ -~]{2,32}/gu, (run) => nfkd(run))
      .replace(DASHES, '-')
      // Through the capital, which joins ß with ss, ς with σ and ı with i.
      .replace(CASED, (letter) => letter.toLowerCase().toUpperCase().toLowerCase())
      .replaceAll('i\u0307', 'i')
      .trim()
  );
}
