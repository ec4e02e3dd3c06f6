import { createReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { JsonSyntaxError, parseStrictJson } from '@docket/json';
import { decodePieces, decodeText, FileError } from './decoding';
import { numberLines, type Line } from './lines';

export { FileError, TextError } from './decoding';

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
  return new FileError(CAUSES[code] ?? message);
}

export async function readText(path: string): Promise<string> {
  try {
    return decodeText(await readFile(path));
  } catch (error) {
    throw toFileError(error);
  }
}

/** The text of a file of any size, in pieces. */
export async function* streamText(path: string): AsyncGenerator<string> {
  try {
    yield* decodePieces(createReadStream(path));
  } catch (error) {
    throw toFileError(error);
  }
}

export function readLines(path: string): AsyncGenerator<Line[]> {
  return numberLines(streamText(path));
}

export function linesOf(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Line[]> {
  return numberLines(decodePieces(bytes));
}

export function parseJsonFile(text: string): unknown {
  try {
    return parseStrictJson(text);
  } catch (error) {
    throw error instanceof JsonSyntaxError ? new FileError(`it is not valid JSON: ${error.message}`) : error;
  }
}
