import { formatPointer } from './pointer';
import { describeSyntaxError } from './syntax-error';
import { readNumber, UnsafeNumber } from './unsafe-number';
import { setOwn } from './value';

export class JsonSyntaxError extends Error {}
export class JsonDepthError extends JsonSyntaxError {}

const DEFAULT_MAX_DEPTH = 1000;
const MAX_UNSAFE_PATH_SEGMENTS = 2_000_000;
const NUMBER = /-?[0-9][0-9.eE+-]*/y;
const UTF8 = new TextDecoder('utf-8', { fatal: true });

/** The text of JSON that came as bytes, without any byte-order mark. */
export function decodeJson(bytes: Uint8Array): string {
  try {
    return UTF8.decode(bytes);
  } catch {
    throw new JsonSyntaxError('it is not UTF-8');
  }
}

/**
 * `JSON.parse` without its silent choices: a repeated key is an error, and a number beyond 2^53-1
 * comes back as an `UnsafeNumber`. Nesting is bounded, so that callers may recurse.
 */
export function parseStrictJson(text: string, maxDepth: number = DEFAULT_MAX_DEPTH): unknown {
  const root: Record<string, unknown> = {};
  try {
    const unsafeNumbers = scan(text, maxDepth);
    root.value = JSON.parse(text);
    for (const { path, number } of unsafeNumbers) replaceAt(root, ['value', ...path], number);
  } catch (error) {
    if (error instanceof JsonSyntaxError) throw error;
    throw new JsonSyntaxError(describeSyntaxError(text));
  }
  return root.value;
}

interface Frame {
  /** Absent in an array. */
  keys?: Set<string>;
  key: string;
  index: number;
}

/** Makes sense only of valid JSON; `JSON.parse` refuses the rest afterwards. */
function scan(text: string, maxDepth: number): { path: string[]; number: UnsafeNumber }[] {
  const unsafeNumbers = [];
  const frames: Frame[] = [];
  let frame: Frame | undefined;
  let expectsKey = false;
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    if (char === '"') {
      const end = endOfString(text, at);
      if (expectsKey && frame?.keys) {
        const raw = text.slice(at + 1, end);
        frame.key = raw.includes('\\') ? (JSON.parse(`"${raw}"`) as string) : raw;
        if (frame.keys.has(frame.key)) {
          throw new JsonSyntaxError(`the key ${formatPointer(pathOf(frames))} is repeated`);
        }
        frame.keys.add(frame.key);
        expectsKey = false;
      }
      at = end;
    } else if (char === '{' || char === '[') {
      expectsKey = char === '{';
      frame = { keys: expectsKey ? new Set() : undefined, key: '', index: 0 };
      if (frames.push(frame) > maxDepth)
        throw new JsonDepthError(`it is nested over ${maxDepth} levels deep`);
    } else if (char === '}' || char === ']') {
      frames.pop();
      frame = frames.at(-1);
    } else if (char === ',' && frame) {
      frame.index++;
      expectsKey = frame.keys !== undefined;
    } else if (char === '-' || (char >= '0' && char <= '9')) {
      NUMBER.lastIndex = at;
      const token = NUMBER.exec(text)?.[0] ?? char;
      const number = readNumber(token);
      if (number instanceof UnsafeNumber) {
        if (unsafeNumbers.push({ path: pathOf(frames), number }) * frames.length > MAX_UNSAFE_PATH_SEGMENTS) {
          throw new JsonSyntaxError('it holds too many numbers beyond 2^53-1; write them as strings');
        }
      }
      at += token.length - 1;
    }
  }
  return unsafeNumbers;
}

function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text.charAt(quote - 1 - backslashes) === '\\') backslashes++;
    if (backslashes % 2 === 0) return quote;
  }
  return text.length;
}

function pathOf(frames: Frame[]): string[] {
  return frames.map((frame) => (frame.keys ? frame.key : String(frame.index)));
}

function replaceAt(root: Record<string, unknown>, path: string[], value: unknown): void {
  let parent = root;
  for (const key of path.slice(0, -1)) parent = parent[key] as Record<string, unknown>;
  setOwn(parent, path.at(-1) ?? '', value);
}
