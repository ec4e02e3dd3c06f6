import { Readable } from 'node:stream';
import type { Holding, Limits } from '@docket/engine';
import { Refusal } from '@docket/events';
import type { HeavyWork } from '../heavy-work';
import { jsonPieces, PIECE_BYTES } from './json-pieces';

/** So much is written before others get a turn. */
const SLICE_BYTES = 512 * 1024;

/**
 * Writes an answer into buffers, which lie outside the heap, and counts them as it goes. Nothing is sent until all
 * of it is known to fit, so that a refusal can still take its place.
 */
export async function encodeLargeAnswer(
  answer: object,
  memory: Holding,
  heavyWork: HeavyWork,
  { answerBytes }: Limits,
): Promise<{ bytes: number; stream: Readable }> {
  const pieces = jsonPieces(answer);
  const buffers: Buffer[] = [];
  let bytes = 0;
  const writeSlice = (): boolean => {
    let text = '';
    for (const end = bytes + SLICE_BYTES; bytes < end;) {
      const piece = pieces.next();
      if (!piece.done && (text += piece.value).length < PIECE_BYTES) continue;
      const buffer = Buffer.from(text);
      buffers.push(buffer);
      [text, bytes] = ['', bytes + buffer.length];
      if (piece.done) return true;
    }
    return false;
  };
  for (let isWhole = writeSlice(); ; isWhole = await heavyWork.run(memory.owner, writeSlice)) {
    if (bytes > answerBytes) throw answerTooLarge(answerBytes);
    // The buffers take the place of what was loaded, which is let go as soon as they are whole.
    await memory.grow(bytes - memory.bytes);
    if (isWhole) return { bytes, stream: Readable.from(drain(buffers), { objectMode: false }) };
  }
}

export function answerTooLarge(limit: number): Refusal {
  return new Refusal('TOO_LARGE', `The answer is over the limit of ${limit} bytes. Ask for less at a time.`);
}

function* drain(buffers: Buffer[]): Generator<Buffer> {
  for (let buffer = buffers.shift(); buffer; buffer = buffers.shift()) yield buffer;
}
