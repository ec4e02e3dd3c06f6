import { Readable } from 'node:stream';
import { ZipFile } from 'yazl';

export type Chunks = AsyncIterable<string | Buffer> | Iterable<string | Buffer>;

/** A file's chunks are asked for only once the file before it is whole. */
export type ZipEntry = [name: string, chunks: () => Chunks];

/** An archive that is made as it is read. A failure leaves it without its directory, so no part can pass for the whole. */
export async function* zip(entries: ZipEntry[], mtime: Date): AsyncGenerator<Buffer> {
  const archive = new ZipFile();
  const output = archive.outputStream as Readable;
  // The library watches none of its sources for errors.
  const fail = (error: Error): void => void output.destroy(error);
  let source: Readable | undefined;
  archive.on('error', fail);
  for (const [name, chunks] of entries)
    archive.addReadStreamLazy(name, { mtime, mode: 0o100600 }, (give) => {
      source = Readable.from(lazily(chunks), { objectMode: false }).on('error', fail);
      give(null, source);
    });
  archive.end();
  try {
    yield* output;
  } finally {
    source?.destroy();
  }
}

async function* lazily(chunks: () => Chunks): AsyncGenerator<string | Buffer> {
  yield* chunks();
}
