// A host's file of settings, read as strictly as the host reads it: a file that it skips would guard nothing.
import { constants } from 'node:fs';
import { access, lstat, mkdir, readFile, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { printParseErrorCode, visit, parse } from 'jsonc-parser';
import writeFileAtomic from 'write-file-atomic';
import { FileError, toFileError } from '@docket/formats';
import { isJsonObject, type JsonObject } from '@docket/json';
import { withFile } from '../../files';

/** How what a host takes differs from plain JSON. */
export interface Dialect {
  comments: boolean;
  byteOrderMark: boolean;
  /** A key for which the host would skip the file. */
  misfit?: (value: JsonObject) => string | undefined;
}

export interface SettingsFile {
  path: string;
  /** Undefined if there is no such file. */
  bytes: Buffer | undefined;
  /** Without any byte-order mark. */
  text: string;
  value: JsonObject;
}

const MARK = '\uFEFF';
const EMPTY = '{}\n';

export function readSettings(path: string, dialect: Dialect): Promise<SettingsFile> {
  return withFile(path, async () => {
    const bytes = await readIfThere(path);
    const whole = decode(bytes);
    if (whole.startsWith(MARK) && !dialect.byteOrderMark)
      throw new FileError(
        'it starts with a byte-order mark, which the host cannot read; save it without one',
      );
    const text = whole.trim() === '' ? EMPTY : whole.slice(whole.startsWith(MARK) ? 1 : 0);
    return { path, bytes, text, value: parseSettings(text, dialect) };
  });
}

/** Refuses at once what `writeSettings` would, so that nothing else is done in vain. */
export function checkWritable({ path, bytes }: SettingsFile): Promise<void> {
  return withFile(path, async () => {
    if (bytes) return access(path, constants.W_OK).catch(failWith('it is read-only'));
    if (await lstat(path).catch(() => undefined)) throw new FileError('it is a link to a missing file');
  });
}

/** Writes through a link, and keeps the file's mode and owner. With no text, it removes the file. */
export async function writeSettings(file: SettingsFile, text: string | undefined): Promise<void> {
  const { path, bytes } = file;
  await checkWritable(file);
  await withFile(path, async () => {
    const next = text === undefined ? undefined : (decode(bytes).startsWith(MARK) ? MARK : '') + text;
    // The host itself writes to some of these files.
    const now = (await readIfThere(path))?.toString();
    if (now === next) return;
    if (now !== bytes?.toString()) throw new FileError('it was changed meanwhile; run the command again');
    try {
      if (next === undefined) return await rm(path);
      await mkdir(dirname(path), { recursive: true });
      await writeFileAtomic(path, next);
    } catch (error) {
      throw toFileError(error);
    }
  });
}

export async function readIfThere(path: string): Promise<Buffer | undefined> {
  try {
    return await readFile(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw toFileError(error);
  }
}

function decode(bytes: Buffer | undefined): string {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new FileError('it is not text in UTF-8');
  }
}

function parseSettings(text: string, { comments, misfit }: Dialect): JsonObject {
  const keys: Set<string>[] = [];
  const refuse = (line: number, problem: string): never => {
    throw new FileError(`line ${line + 1} ${problem}`);
  };
  visit(text, {
    onObjectBegin: () => void keys.push(new Set()),
    onObjectEnd: () => void keys.pop(),
    onObjectProperty(key, _offset, _length, line, _column, above) {
      // An edit would go to the first of the two, and the host reads the last.
      if (keys.at(-1)?.has(key) && (above()[0] ?? key) === 'hooks')
        refuse(line, `has the key ${JSON.stringify(key)} a second time`);
      keys.at(-1)?.add(key);
    },
    onComment(_offset, _length, line) {
      if (!comments) refuse(line, 'has a comment, for which the host skips the whole file');
    },
    onError(code, _offset, _length, line) {
      const words = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
      refuse(line, `is not valid JSON: ${words.toLowerCase()}`);
    },
  });
  const value: unknown = parse(text);
  if (!isJsonObject(value)) throw new FileError('it does not hold a JSON object');
  const key = misfit?.(value);
  if (key !== undefined)
    throw new FileError(`the host does not take its ${JSON.stringify(key)}, and skips the whole file`);
  return value;
}

function failWith(message: string): () => never {
  return () => {
    throw new FileError(message);
  };
}
