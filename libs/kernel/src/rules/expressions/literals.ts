// Finds literals that are not what they look like, and so would never match.
import { fitsInt, fitsUint } from './conversions';
import { callIn, ExpressionError, partsOf, withoutTextAndComments, type Expr, type Parsed } from './syntax';

const QUOTED = /([bB]?)(?:([rR])("""|'''|"|')([^]*?)\3|("""|'''|"|')((?:\\[^]|[^\\])*?)\5)/y;
const ESCAPE = /\\(?:([abfnrtv])|[xX]([\da-fA-F]{2})|([0-3][0-7]{2})|[^])/g;
const NAMED_ESCAPES: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };
const NOT_CONTROL = /[ -~\u00a0-\uffff]/;
const LEADING_ZERO = /-?0\d+/y;

/* eslint-disable no-control-regex, no-misleading-character-class -- These look for such characters. */
const INVISIBLE =
  /[\0-\x08\v\f\x0e-\x1f\x7f-\xa0\xad\u034f\u061c\u115f\u1160\u1680\u17b4\u17b5\u2000-\u200b\u200e\u200f\u2028-\u202f\u205f-\u206f\u2800\u3164\ud800-\udfff\ufeff\uffa0\ufff9-\ufffd]/u;
/** Emoji and several scripts need these, but Latin text never does. A digit's keycap is an emoji. */
const STRAY_JOINER =
  /(?<=^|[\0-\xa8\xaf-\u05ff])(?!\ufe0f\u20e3)[\u180b-\u180f\u200c\u200d\u3000\ufe00-\ufe0f\u{e0000}-\u{e0fff}]/u;
/** What a word processor makes of `-f`, `--force` and quotation marks. An apostrophe within a word is none. */
const TYPOGRAPHIC =
  /[\u2010\u2011\u2212]|(?<=^|[ -])[\u2012-\u2015](?=[A-Za-z-])|[\u201c-\u201f]|(?<![A-Za-z])[\u2018-\u201b]/;
const PLAIN_BUT_FOR_TYPOGRAPHY = /^(?=[^]*[A-Za-z\d])[\0-\x7f\u2010-\u201f\u2212]*$/;
/* eslint-enable no-control-regex, no-misleading-character-class */

/** Outside its strings an expression is ASCII. The parser would point at the wrong place. */
export function checkPastedCharacters(source: string): void {
  const [character] = /[\u0080-\u{10ffff}]/u.exec(withoutTextAndComments(source)) ?? [];
  if (character === undefined) return;
  const advice = /[\u2018-\u201f]/.test(character) ? ': use straight quotes' : '';
  throw new ExpressionError(`it has the character ${nameOf(character)} outside a string${advice}`);
}

export function checkLiterals(source: string, { expr: root, sourceInfo }: Parsed): void {
  const parts = partsOf(root);
  const patterns = parts
    .map(callIn)
    .flatMap((call) => (call?.function === 'matches' ? call.args.slice(-1) : []));
  const inPatterns = new Set<Expr>(patterns.flatMap(partsOf));
  for (const expr of parts) {
    if (expr.exprKind.case !== 'constExpr') continue;
    const { case: type, value } = expr.exprKind.value.constantKind;
    const offset = sourceInfo?.positions[String(expr.id)] ?? 0;
    if (type === 'stringValue') checkText(value, matchAt(QUOTED, source, offset), inPatterns.has(expr));
    else if (type === 'bytesValue') checkText(latin1(value), matchAt(QUOTED, source, offset), false);
    else if (type === 'int64Value') checkNumber(fitsInt(value), source, offset);
    else if (type === 'uint64Value') checkNumber(fitsUint(value), source, offset);
    else if (type === 'doubleValue') checkNumber(Number.isFinite(value), source, offset);
  }
}

function matchAt(pattern: RegExp, source: string, offset: number): (string | undefined)[] {
  pattern.lastIndex = offset;
  return pattern.exec(source) ?? [];
}

function latin1(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes);
}

function checkNumber(isInRange: boolean, source: string, offset: number): void {
  if (!isInRange) throw new ExpressionError('it has a number that is out of range');
  const [digits] = matchAt(LEADING_ZERO, source, offset);
  if (digits === undefined) return;
  throw new ExpressionError(
    `the number ${digits} starts with a zero. CEL has no octal and no separator for thousands; put a code in quotes`,
  );
}

function checkText(value: string, parts: (string | undefined)[], isInPattern: boolean): void {
  const [, bytes, , rawQuotes, raw, quotes = rawQuotes, escaped = ''] = parts;
  const written = raw ?? escaped;
  const hasText = NOT_CONTROL.test(value);
  // YAML and JSON have escapes of their own, which have made a tab of `\t` before CEL sees it.
  const [hidden] = INVISIBLE.exec(written) ?? STRAY_JOINER.exec(written) ?? [];
  const invisible = hidden ?? (hasText && quotes?.length === 1 && written.includes('\t') ? '\t' : undefined);
  if (invisible !== undefined) {
    throw new ExpressionError(
      `a string holds the invisible character ${nameOf(invisible)}. Remove it, or write ${escapeOf(invisible)} if it is meant`,
    );
  }
  const [typographic] = (PLAIN_BUT_FOR_TYPOGRAPHY.test(written) && TYPOGRAPHIC.exec(written)) || [];
  if (typographic !== undefined) {
    throw new ExpressionError(
      `a string holds the typographic ${typographic} (${nameOf(typographic)}). Type the plain character, or write ${escapeOf(typographic)} if it is meant`,
    );
  }
  for (const [escape, letter, hex, octal] of escaped.matchAll(ESCAPE)) {
    if (isInPattern && escape === '\\?')
      throw new ExpressionError(
        '\\? loses its backslash before the pattern is read. Use a raw string, r"..."',
      );
    // Bytes have no other way to be written than by number.
    const number = bytes ? NaN : hex ? parseInt(hex, 16) : parseInt(octal ?? '', 8);
    const code = NAMED_ESCAPES[letter ?? ''] ?? number;
    if (Number.isNaN(code) || NOT_CONTROL.test(String.fromCharCode(code))) continue;
    if (!hasText && !(isInPattern && letter === 'b')) continue;
    const character = String.fromCharCode(code);
    const meant = bytes ? `\\x${code.toString(16).padStart(2, '0')}` : escapeOf(character);
    throw new ExpressionError(
      `the escape ${escape} is the control character ${nameOf(character)}, not a backslash and ${escape.slice(1)}. ` +
        `Use a raw string, such as r"${escape}", or write ${meant} if that character is meant`,
    );
  }
}

function hexOf(character: string): string {
  return (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
}

function nameOf(character: string): string {
  return `U+${hexOf(character)}`;
}

function escapeOf(character: string): string {
  return character.length === 1 ? `\\u${hexOf(character)}` : `\\U${hexOf(character).padStart(8, '0')}`;
}
