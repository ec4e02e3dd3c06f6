import { memoryOf } from '@docket/engine';
import { JsonText } from '@docket/json';

/** A value that takes no more memory than this is written in one go. */
export const PIECE_BYTES = 64 * 1024;

export function isOnePiece(value: unknown): boolean {
  return memoryOf(value, PIECE_BYTES) <= PIECE_BYTES;
}

/** What `JSON.stringify` would give, a piece at a time, so that a value of any size is never one string. */
export function* jsonPieces(value: unknown): Generator<string> {
  if (typeof value === 'string') yield* stringPieces(value);
  else if (value instanceof JsonText) yield* slicesOf(value.text);
  else if (Array.isArray(value)) yield* arrayPieces(value);
  else yield* objectPieces(value as Record<string, unknown>);
}

function* stringPieces(text: string): Generator<string> {
  yield '"';
  for (const slice of slicesOf(text)) yield JSON.stringify(slice).slice(1, -1);
  yield '"';
}

function* slicesOf(text: string): Generator<string> {
  for (let start = 0, end; start < text.length; start = end) {
    end = start + PIECE_BYTES;
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    yield text.slice(start, end);
  }
}

function* arrayPieces(items: unknown[]): Generator<string> {
  for (let start = 0, end = 0; start < items.length; start = end) {
    let room = PIECE_BYTES;
    while (end < items.length && (room -= memoryOf(items[end], room)) >= 0) end++;
    yield start === 0 ? '[' : ',';
    if (end > start) yield JSON.stringify(items.slice(start, end)).slice(1, -1);
    else yield* jsonPieces(items[end++]);
  }
  yield items.length === 0 ? '[]' : ']';
}

function* objectPieces(object: Record<string, unknown>): Generator<string> {
  let [text, separator] = ['{', ''];
  for (const key of Object.keys(object)) {
    const member = object[key];
    if (member === undefined) continue;
    text += `${separator}${JSON.stringify(key)}:`;
    separator = ',';
    const isSmall = isOnePiece(member);
    if (isSmall) text += JSON.stringify(member);
    if (isSmall && text.length < PIECE_BYTES) continue;
    yield text;
    text = '';
    if (!isSmall) yield* jsonPieces(member);
  }
  yield `${text}}`;
}
