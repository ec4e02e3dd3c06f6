// JSON in which secrets have given way to tokens, `secret-KIND-DIGEST`. Both the server and its clients read it.
import { getOwn, isJsonObject, type Json } from './value';

const DIGEST_DIGITS = 16;
const TOKEN = new RegExp(`secret-([a-z][a-z0-9]{0,31})-([0-9a-f]{${DIGEST_DIGITS}})`, 'g');
/** How many places are tried as the end of one secret. */
const MAX_ENDS = 32;
/** Inside a text, only these can hold white space or shell syntax. */
const FREE_FORM_KINDS = ['privatekey', 'docket'];

export interface SecretToken {
  start: number;
  end: number;
  kind: string;
  digest: string;
}

export function formatSecretToken(kind: string, digest: string): string {
  return `secret-${kind}-${digest.slice(0, DIGEST_DIGITS)}`;
}

export function secretTokensIn(text: string): SecretToken[] {
  return Array.from(text.matchAll(TOKEN), ({ 0: token, 1: kind = '', 2: digest = '', index }) => ({
    start: index,
    end: index + token.length,
    kind,
    digest,
  }));
}

/** Whether `stored` is `sent` with some secrets redacted. It needs no patterns, since it checks each token's digest. */
export function isRedactionOf(stored: Json, sent: Json, digestOf: (secret: string) => string): boolean {
  return pairOff(stored, sent, (text, original) =>
    fitsAroundTokens(text, original, (secret, { digest }) => digestOf(secret).startsWith(digest)),
  );
}

/** The same, as far as can be told without the key. */
export function couldBeRedactionOf(stored: Json, sent: Json): boolean {
  return pairOff(stored, sent, (text, original) => {
    const isFreeForm = secretTokensIn(text).some(
      ({ start, end, kind }) => end - start === text.length || FREE_FORM_KINDS.includes(kind),
    );
    if (fitsAroundTokens(text, original, (secret) => isFreeForm || /^[^\s"'`;&|<>()$]+$/.test(secret)))
      return true;
    // JSON in a string is redacted by its values.
    try {
      return (
        text.includes('secret-') && couldBeRedactionOf(JSON.parse(text) as Json, JSON.parse(original) as Json)
      );
    } catch {
      return false;
    }
  });
}

function pairOff(
  stored: Json | undefined,
  sent: Json | undefined,
  fits: (text: string, original: string) => boolean,
): boolean {
  if (stored === sent) return true;
  if (typeof stored === 'string')
    return (typeof sent === 'string' || typeof sent === 'number') && fits(stored, String(sent));
  if (Array.isArray(stored)) {
    return (
      Array.isArray(sent) &&
      stored.length === sent.length &&
      stored.every((item, index) => pairOff(item, sent[index], fits))
    );
  }
  if (!isJsonObject(stored) || !isJsonObject(sent)) return false;
  // Redaction keeps the order of keys, so those that it renamed pair off.
  const gone = Object.keys(sent).filter((key) => !Object.hasOwn(stored, key));
  let paired = 0;
  return (
    Object.keys(stored).length === Object.keys(sent).length &&
    Object.entries(stored).every(([key, value]) => {
      const former = Object.hasOwn(sent, key) ? key : (gone[paired++] ?? '');
      return pairOff(key, former, fits) && pairOff(value, getOwn(sent, former), fits);
    })
  );
}

function fitsAroundTokens(
  text: string,
  original: string,
  standsFor: (secret: string, token: SecretToken) => boolean,
): boolean {
  const tokens = secretTokensIn(text);
  let at = tokens[0]?.start ?? 0;
  if (!original.startsWith(text.slice(0, at))) return false;
  for (const [index, token] of tokens.entries()) {
    const next = tokens[index + 1];
    const after = text.slice(token.end, next?.start);
    const endsAt = (end: number): boolean => {
      const secret = original.slice(at, end);
      return secret !== '' && (secret === text.slice(token.start, token.end) || standsFor(secret, token));
    };
    if (!next) return original.endsWith(after) && endsAt(original.length - after.length);
    let end = at;
    for (let tries = 0; !endsAt(end); tries++) {
      end = original.indexOf(after, end + 1);
      if (end === -1 || tries === MAX_ENDS) return false;
    }
    at = end + after.length;
  }
  return false;
}
