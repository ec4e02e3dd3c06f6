// Base64 has no escapes to map back from: four characters share three bytes. So a find in it is encoded again.
import type { Find } from './finds';
import { Reading, type Decoder } from './reading';

const LINE_BREAKS: Decoder = { pattern: /\r?\n(?<=[A-Za-z0-9+/]{60}\r?\n)/g, decode: () => '' };
/**
 * Only some characters can begin the base64 of a text. A capital or a digit soon follows, which in most
 * words it does not.
 */
const ALPHABETS = [
  { encoding: 'base64', runs: /[C-Za-fw-z\d](?<![A-Za-z\d+/].)[a-z+/]*[A-Z\d][A-Za-z\d+/]*/g },
  { encoding: 'base64url', runs: /[C-Za-fw-z\d](?<![\w-].)[a-z_-]*[A-Z\d][\w-]*/g },
] as const;
const MIN_RUN = 6;
const BINARY = /[^\P{Cc}\t\n\r\x1b]|\ufffd/u;

/** `search` looks in one decoded text. `isLast` says that it ends where the reading does. */
export function findInBase64(
  wrapped: Reading,
  search: (text: string, isLast: boolean) => Find[],
  searched: Set<string>,
): Find[] {
  const reading = wrapped.through(LINE_BREAKS);
  const finds: Find[] = [];
  for (const { encoding, runs } of ALPHABETS) {
    for (const { 0: run, index } of reading.text.matchAll(runs)) {
      if (run.length < MIN_RUN) continue;
      const bytes = Buffer.from(run, encoding);
      // Only as far as it is text. So an image or a key is left alone, as is a word that follows with no space.
      const [text = ''] = bytes.toString().split(BINARY, 1);
      if (Buffer.byteLength(text) < Math.min(bytes.length, MIN_RUN)) continue;
      const end = index + run.length;
      const { start: from, end: to } = reading.locate({ start: index, end });
      if (searched.size === searched.add(`${from}-${to}`).size) continue;
      for (const find of byGroup(search(text, end === reading.text.length), text)) {
        const [first, last] = [find.start - (find.start % 3), Math.min(groupEnd(find.end), bytes.length)];
        const span = { start: index + (first / 3) * 4, end: Math.min(end, index + (groupEnd(last) / 3) * 4) };
        const write = (token: string): string => {
          const inner = find.write?.(token) ?? token;
          // As long as what it replaces, but for whole groups, so that the rest decodes as before.
          const filled = inner + ' '.repeat((((find.end - find.start - inner.length) % 3) + 3) % 3);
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

function groupEnd(bytes: number): number {
  return Math.ceil(bytes / 3) * 3;
}

/** The finds counted in bytes, and joined where two touch the same group of three. */
function byGroup(finds: Find[], text: string): Find[] {
  const joined: Find[] = [];
  let [index, bytes] = [0, 0];
  const bytesTo = (next: number): number => (bytes += Buffer.byteLength(text.slice(index, (index = next))));
  for (const find of finds) {
    const [start, end] = [bytesTo(find.start), bytesTo(find.end)];
    const last = joined.at(-1);
    if (last && start < groupEnd(last.end))
      joined[joined.length - 1] = {
        start: last.start,
        end,
        texts: [...new Set([...last.texts, ...find.texts])],
      };
    else joined.push({ ...find, start, end });
  }
  return joined;
}
