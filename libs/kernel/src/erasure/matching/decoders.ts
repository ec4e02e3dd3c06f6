// The encodings that an erasure sees through. A new one is one more entry in a list below.
import { decodeHTML, decodeHTMLStrict } from 'entities';
import type { Decoder, DecodedText } from './decoded-text';

/** How many decodings deep a text is followed. It bounds the work on one that is escapes all the way down. */
const MAX_STEPS = 24;
const MAX_CODE_POINT = 0x10ffff;
const HEX = '[0-9A-Fa-f]';
const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t', f: '\f', v: '\v', b: '\b', e: '\x1b' };

/** One UTF-8 character of two to four bytes, each written as the prefix and two hex digits. */
function wideCharacter(prefix: string): string {
  const next = `(?:${prefix}[89ABab]${HEX})`;
  return `${prefix}(?:[CDcd]${HEX}${next}|[Ee]${HEX}${next}{2}|[Ff][0-4]${next}{3})`;
}

/** A lone byte is Latin-1. */
function fromBytes(bytes: number[]): string {
  return Buffer.from(bytes).toString(bytes.length === 1 ? 'latin1' : 'utf8');
}

function fromHexBytes(escape: string): string {
  return fromBytes((escape.match(/[0-9a-f]{2}/gi) ?? []).map((byte) => parseInt(byte, 16)));
}

function fromCodePoint(escape: string): string {
  const code = parseInt(escape.replace(/[^0-9a-f]/gi, ''), 16);
  return code <= MAX_CODE_POINT ? String.fromCodePoint(code) : escape;
}

function fromBackslash(escape: string): string {
  const kind = escape.charAt(1);
  if (escape.length === 2) return CONTROLS[kind] ?? kind;
  if (kind === 'x') return fromHexBytes(escape);
  if (kind === 'u' || kind === 'U') return fromCodePoint(escape);
  return fromBytes((escape.match(/\d+/g) ?? []).map((byte) => parseInt(byte, 8)));
}

function decoder(alternatives: string[], decode: Decoder['decode']): Decoder {
  return { pattern: new RegExp(alternatives.join('|'), 'g'), decode };
}

/**
 * What is hardly ever anything but an escape. The first that applies is undone first, so the backslash,
 * which is also a folder's separator, comes last.
 */
const PLAIN: Decoder[] = [
  // URLs and forms. A form's plus is left to the patterns, since it is also part of addresses and of base64.
  decoder([wideCharacter('%'), `%[0-7]${HEX}`, `%u${HEX}{4}`], (escape) =>
    escape[1] === 'u' ? fromCodePoint(escape) : fromHexBytes(escape),
  ),
  // HTML and XML.
  decoder(['&#?\\w{1,32};'], decodeHTMLStrict),
  // JSON Pointers.
  decoder(['~[01]'], (escape) => (escape === '~0' ? '~' : '/')),
  // Quoted-printable, where it cannot be an assignment: a wide character, or the break after a full line.
  decoder([wideCharacter('='), '=\\r?\\n(?<=.{70}=\\r?\\n)'], fromHexBytes),
  // A terminal's colours.
  decoder(['\\x1b\\[[0-9;]{0,32}[mK]'], () => ''),
  // JSON, JavaScript, Python, C and the shell. The folder \x64 or \123 is no letter.
  decoder(
    [
      `\\\\(?:u${HEX}{4}|u\\{${HEX}{1,6}\\}|U${HEX}{8})`,
      wideCharacter('\\\\x'),
      `\\\\x(?!64)${HEX}{2}`,
      '\\\\3[0-7]{2}(?:\\\\2[0-7]{2}){1,3}',
      '\\\\0[0-5][0-7]',
      '\\\\[nrtfvbe -/:-@[-`{-~]',
    ],
    fromBackslash,
  ),
];

/** What is as often something else, such as `id=20` or `LIKE '%Ada%'`. A text is read both with these and without. */
const DOUBTFUL: Decoder[] = [
  // Quoted-printable.
  decoder([wideCharacter('='), '=[0-9A-F]{2}', '=\\r?\\n'], fromHexBytes),
  // Latin-1 in a URL. A whole UTF-8 character is passed over.
  decoder([wideCharacter('%'), `%[A-Fa-f]${HEX}`], (escape) =>
    escape.length === 3 ? fromHexBytes(escape) : escape,
  ),
  // Any one byte after a backslash, and a continued line.
  decoder(
    ['\\\\\\\\', '\\\\x64', '\\\\(?:0[67]|1[0-7])[0-7]', '\\\\3[0-7]{2}(?!\\\\+2)', '\\\\\\r?\\n'],
    (escape) => {
      if (escape === '\\\\') return escape;
      return escape.endsWith('\n') ? '' : fromBackslash(escape);
    },
  ),
  // UTF-8 that was read as Latin-1.
  decoder(['[\\xc2-\\xdf][\\x80-\\xbf]', '[\\xe0-\\xef][\\x80-\\xbf]{2}'], (bytes) =>
    Buffer.from(bytes, 'latin1').toString(),
  ),
  // A character's number with no semicolon, which browsers take.
  decoder(['&#\\d{2,7}(?![\\d;%\\\\])'], decodeHTML),
  // A name that is wrapped in a quoted reply or in a comment.
  decoder(['\\n[ \\t]{0,16}(?:>(?: ?>){0,8}|#|//|\\*)(?= )'], () => '\n'),
  // Markup within a name.
  decoder(['</?(?:b|i|u|em|strong|wbr)>', '<br ?/?>'], (tag) => (tag.startsWith('<br') ? '\n' : '')),
];

/** What a cut can leave of an escape or of a character. */
export const BROKEN_END: Decoder = decoder(
  [
    `(?:(?:[%=]|\\\\x)[89A-Fa-f]${HEX}){0,3}(?:[%=]${HEX}{0,2}|\\\\(?:[uUx]${HEX}{0,7})?)$`,
    '(?:&#?\\w{0,8}|[\\ud800-\\udbff])$',
  ],
  () => '',
);

/** The ways to read a text. Each is a list of readings, which decodes it step by step. */
export function decodings(written: DecodedText): DecodedText[][] {
  const plain = decodePlainly([written]);
  const fork = plain.find((reading) => DOUBTFUL.some((each) => reading.through(each) !== reading));
  if (!fork) return [plain];
  const bold = [fork];
  for (let length = 0; length < bold.length;) {
    length = bold.length;
    for (const each of DOUBTFUL) step(bold, each);
    decodePlainly(bold);
  }
  return [plain, bold];
}

function decodePlainly(steps: DecodedText[]): DecodedText[] {
  while (PLAIN.some((each) => step(steps, each)));
  return steps;
}

function step(steps: DecodedText[], through: Decoder): boolean {
  const last = steps.at(-1);
  const next = steps.length <= MAX_STEPS ? last?.through(through) : undefined;
  return next !== undefined && next !== last && steps.push(next) > 0;
}
