import type { Readable, Writable } from 'node:stream';
import { splitLines } from '@docket/formats';

const LINE_FEED = 0x0a;

/** Each line's bytes, without its line feed. Throws on one past the limit, since the framing is then lost. */
export async function* readLines(stream: Readable): AsyncGenerator<Buffer> {
  // Latin-1 keeps every byte as it came.
  for await (const lines of splitLines(stream.setEncoding('latin1')))
    for (const line of lines) yield Buffer.from(line, 'latin1');
}

/** Resolves once the line is taken or the reader has gone, so that a slow reader slows the writer. */
export function writeLine(stream: Writable, line: string | Buffer): Promise<void> {
  const bytes = Buffer.concat([Buffer.from(line), Buffer.of(LINE_FEED)]);
  return new Promise((resolve) => stream.write(bytes, () => resolve()));
}
