import { createReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { TextDecoder } from 'node:util';
import { JsonSyntaxError, parseStrictJson } from '@docket/json';

/** Something is wrong with a person's file. The message gives the cause, without the file's name. */
export class FileError extends Error {}

/** The file opens, but cannot be read as text. */
export class TextError extends FileError {}

const ENCODING_BY_MARK: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };
const NOT_TEXT =
  'it is not text in UTF-8, or in UTF-16 with a byte-order mark; save it as UTF-8 (a workbook as CSV), or unpack it if it is an archive';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EACCES: 'permission is denied',
  EISDIR: 'it is a folder, not a file',
  ENOTDIR: 'a part of its path is not a folder',
  ENOSPC: 'the disk is full',
  ERR_FS_FILE_TOO_LARGE: 'it is too large to read',
  ERR_STRING_TOO_LONG: 'it is too large to read',
};

export function toFileError(error: unknown): FileError {
  if (error instanceof FileError) return error;
  const { code = '', message } = error as NodeJS.ErrnoException;
  if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') return new TextError(NOT_TEXT);
  return new FileError(CAUSES[code] ?? message);
}

export async function readText(path: string): Promise<string> {
  try {
    const bytes = await readFile(path);
    return decode(decoderFor(bytes), bytes, false);
  } catch (error) {
    throw toFileError(error);
  }
}

/** The text of a file of any size, in pieces. */
export async function* streamText(path: string): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  try {
    for await (const bytes of createReadStream(path) as AsyncIterable<Buffer>)
      yield decode((decoder ??= decoderFor(bytes)), bytes, true);
    if (decoder) yield decode(decoder, undefined, false);
  } catch (error) {
    throw toFileError(error);
  }
}

function decoderFor(start: Buffer): TextDecoder {
  return new TextDecoder(ENCODING_BY_MARK[start.toString('hex', 0, 2)], { fatal: true });
}

function decode(decoder: TextDecoder, bytes: Buffer | undefined, stream: boolean): string {
  const text = decoder.decode(bytes, { stream });
  // UTF-16 with no mark can be valid UTF-8, with a NUL beside each letter.
  if (text.includes('\0'))
    throw new TextError(
      'it holds a NUL character, as UTF-16 with no byte-order mark does; save it as UTF-8, with no NULs',
    );
  return text;
}

export function parseJsonFile(text: string): unknown {
  try {
    return parseStrictJson(text);
  } catch (error) {
    throw error instanceof JsonSyntaxError ? new FileError(`it is not valid JSON: ${error.message}`) : error;
  }
}
