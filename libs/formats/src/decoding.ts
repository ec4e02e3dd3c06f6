// Bytes into text. The verifier's page runs this too, so it uses nothing of Node's.

/** Something is wrong with a person's file. The message gives the cause, without the file's name. */
export class FileError extends Error {}

/** The file opens, but cannot be read as text. */
export class TextError extends FileError {}

const ENCODING_BY_MARK: Record<string, string> = { '255,254': 'utf-16le', '254,255': 'utf-16be' };
const NOT_TEXT =
  'it is not text in UTF-8, or in UTF-16 with a byte-order mark; save it as UTF-8 (a workbook as CSV), or unpack it if it is an archive';

type Decoder = InstanceType<typeof TextDecoder>;

export function decodeText(bytes: Uint8Array): string {
  return decode(decoderFor(bytes), bytes, false);
}

export async function* decodePieces(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let decoder: Decoder | undefined;
  for await (const bytes of pieces) yield decode((decoder ??= decoderFor(bytes)), bytes, true);
  if (decoder) yield decode(decoder, undefined, false);
}

function decoderFor(start: Uint8Array): Decoder {
  return new TextDecoder(ENCODING_BY_MARK[start.subarray(0, 2).join()], { fatal: true });
}

function decode(decoder: Decoder, bytes: Uint8Array | undefined, stream: boolean): string {
  let text: string;
  try {
    text = decoder.decode(bytes, { stream });
  } catch (error) {
    throw (error as Error).name === 'TypeError' ? new TextError(NOT_TEXT) : error;
  }
  // UTF-16 with no mark can be valid UTF-8, with a NUL beside each letter.
  if (text.includes('\0'))
    throw new TextError(
      'it holds a NUL character, as UTF-16 with no byte-order mark does; save it as UTF-8, with no NULs',
    );
  return text;
}
