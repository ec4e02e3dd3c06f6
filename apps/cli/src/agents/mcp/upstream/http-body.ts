import type { IncomingMessage } from 'node:http';
import { createParser } from 'eventsource-parser';
import { oneLine, parseLoosely } from '../messages';

/** As for a line from a stdio server. */
const MAX_MESSAGE_CHARACTERS = 256 * 1024 * 1024;

/** Where a stream of events has got to, and when its server wants to be asked again. */
export interface StreamPlace {
  eventId?: string;
  retryMs?: number;
}

/** The messages in a body of JSON or of events. It ends early where the body is cut or too long. */
export async function* readMessages(
  response: IncomingMessage,
  place: StreamPlace,
): AsyncGenerator<{ line: Buffer; value: unknown }> {
  const isStream = /^text\/event-stream\b/i.test(response.headers['content-type'] ?? '');
  const pieces = response.setEncoding('utf8') as AsyncIterable<string>;
  try {
    for await (const text of isStream ? readEvents(pieces, place) : readWhole(pieces)) {
      const value = parseLoosely(text);
      if (value !== undefined) yield { line: Buffer.from(oneLine(text)), value };
    }
  } catch {
    // Whoever waits for an answer finds that none came.
  }
}

async function* readWhole(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let text = '';
  for await (const piece of pieces) if ((text += piece).length > MAX_MESSAGE_CHARACTERS) return;
  yield text;
}

async function* readEvents(pieces: AsyncIterable<string>, place: StreamPlace): AsyncGenerator<string> {
  const texts: string[] = [];
  let isTooLong = false;
  const parser = createParser({
    maxBufferSize: MAX_MESSAGE_CHARACTERS,
    onError: ({ type }) => (isTooLong ||= type === 'max-buffer-size-exceeded'),
    onRetry: (retryMs) => (place.retryMs = retryMs),
    onEvent({ id, event = 'message', data }) {
      if (id) place.eventId = id;
      if (event === 'message') texts.push(data);
    },
  });
  for await (const piece of pieces) {
    parser.feed(piece);
    yield* texts.splice(0);
    if (isTooLong) return void (place.eventId = undefined);
  }
}
