// Base64 and hex have no plain characters, so a token is encoded in its turn, and the rest still decodes.
import { DecodedText, type Decoder } from './decoded-text';
import type { Find } from './finds';

const LINE_BREAKS: Decoder = { pattern: /\r?\n(?<=[A-Za-z0-9+/]{60}\r?\n)/g, decode: () => '' };
/**
 * Each writes a group of bytes as a group of characters. The patterns pass over most ordinary words: only some
 * characters can begin an encoded text, and in base64 a capital or a digit soon follows.
 */
const ALPHABETS = [
  {
    encoding: 'base64',
    group: 3,
    width: 4,
    runs: /[C-Za-fw-z\d](?<![A-Za-z\d+/].)[a-z+/]*[A-Z\d][A-Za-z\d+/]*/g,
  },
  { encoding: 'base64url', group: 3, width: 4, runs: /[C-Za-fw-z\d](?<![\w-].)[a-z_-]*[A-Z\d][\w-]*/g },
  { encoding: 'hex', group: 1, width: 2, runs: /[02-7c-f](?<!(?!x)[a-z\d].)[\da-f]{7,}/gi },
] as const;
const MIN_RUN = 6;
// eslint-disable-next-line no-control-regex -- a terminal's colours are text
const BINARY = /[^\P{Cc}\t\n\r\x1b]|\ufffd/u;

/** `search` looks in one decoded text. `isLast` says that it ends where the reading does. */
export function findInBlobs(
  wrapped: DecodedText,
  search: (text: string, isLast: boolean) => Find[],
  searched: Set<string>,
): Find[] {
  const reading = wrapped.through(LINE_BREAKS);
  const finds: Find[] = [];
  for (const { encoding, group, width, runs } of ALPHABETS) {
    for (const { 0: run, index } of reading.text.matchAll(runs)) {
      if (run.length < MIN_RUN) continue;
      const bytes = Buffer.from(run, encoding);
      // Only as far as it is text. So an image or a key is left alone, as is a word that follows with no space.
      const [text = ''] = bytes.toString().split(BINARY, 1);
      if (Buffer.byteLength(text) < Math.min(bytes.length, MIN_RUN)) continue;
      const end = index + run.length;
      const { start: from, end: to } = reading.locate({ start: index, end });
      if (searched.size === searched.add(`${from}-${to}-${group}`).size) continue;
      for (const find of byGroup(search(text, end === reading.text.length), text, group)) {
        const [first, last] = [
          find.start - (find.start % group),
          Math.min(roundUp(find.end, group), bytes.length),
        ];
        const span = {
          start: index + (first / group) * width,
          end: Math.min(end, index + Math.ceil(last / group) * width),
        };
        const write = (token: string): string => {
          const inner = find.write?.(token) ?? token;
          // As long as what it replaces, but for whole groups, so that the rest decodes as before.
          const filled =
            inner + ' '.repeat((((find.end - find.start - inner.length) % group) + group) % group);
          const parts = [
            bytes.subarray(first, find.start),
            Buffer.from(filled),
            bytes.subarray(find.end, last),
          ];
          return Buffer.concat(parts).toString(encoding).replace(/=+$/, '');
        };
        finds.push({ ...find, ...reading.locate(span), write });
      }
    }
  }
  return finds;
}

function roundUp(bytes: number, group: number): number {
  return Math.ceil(bytes / group) * group;
}

/** The finds counted in bytes, and joined where two touch the same group. */
function byGroup(finds: Find[], text: string, group: number): Find[] {
  const joined: Find[] = [];
  let [index, bytes] = [0, 0];
  const bytesTo = (next: number): number => (bytes += Buffer.byteLength(text.slice(index, (index = next))));
  for (const find of finds) {
    const [start, end] = [bytesTo(find.start), bytesTo(find.end)];
    const last = joined.at(-1);
    if (last && start < roundUp(last.end, group))
      joined[joined.length - 1] = {
        start: last.start,
        end,
        texts: [...new Set([...last.texts, ...find.texts])],
      };
    else joined.push({ ...find, start, end });
  }
  return joined;
}
