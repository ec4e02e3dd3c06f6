import { TextError } from './decoding';

const MAX_LINE_LENGTH = 256 * 1024 * 1024;

export interface Line {
  number: number;
  text: string;
}

/**
 * The lines that each piece completes, split at line feeds alone. `readline` cannot do this: it has no bound on
 * a line, and newer versions of Node also end one at U+2028, which JSON leaves unescaped.
 */
export async function* splitLines(
  pieces: AsyncIterable<string>,
  maxLength: number = MAX_LINE_LENGTH,
): AsyncGenerator<string[]> {
  let unfinished = '';
  for await (const piece of pieces) {
    const lines = piece.split('\n');
    lines[0] = unfinished + lines[0];
    if (lines.some((line) => line.length > maxLength))
      throw new TextError(`a line is longer than the limit of ${maxLength} characters`);
    unfinished = lines.pop() ?? '';
    yield lines;
  }
  if (unfinished) yield [unfinished];
}

/** A file's lines under any line ends, in runs, without the blank ones. */
export async function* numberLines(pieces: AsyncIterable<string>): AsyncGenerator<Line[]> {
  let count = 0;
  for await (const lines of splitLines(withLineFeeds(pieces)))
    yield lines.map((text) => ({ number: ++count, text })).filter(({ text }) => /[^ \t]/.test(text));
}

async function* withLineFeeds(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let endedInCr = false;
  for await (const piece of pieces) {
    // A piece may end between the two characters of a CRLF.
    yield (endedInCr ? piece.replace(/^\n/, '') : piece).replace(/\r\n?/g, '\n');
    endedInCr = piece.endsWith('\r');
  }
}
