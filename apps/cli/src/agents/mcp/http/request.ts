import type { IncomingMessage } from 'node:http';
import { isId, isRequest, readMessage, RPC, type Message } from '../messages';
import { decodeHeader, mirroredIn } from '../mirrored-headers';
import { HttpRefusal } from './refusal';

const MAX_BODY_MIB = 8;
const MAX_BODY_BYTES = MAX_BODY_MIB * 1024 * 1024;

export function headerOf({ headers }: IncomingMessage, name: string): string | undefined {
  return headers[name]?.toString();
}

export function requireAccepted(request: IncomingMessage, ...types: string[]): void {
  const accept = headerOf(request, 'accept')?.toLowerCase() ?? '*/*';
  if (!accept.includes('*/*') && !types.every((type) => accept.includes(type)))
    throw new HttpRefusal(406, `The client must accept ${types.join(' and ')}.`);
}

/** The one message in a POST, read as strictly as a line of standard input. */
export async function readPosted(request: IncomingMessage): Promise<Message> {
  requireAccepted(request, 'application/json', 'text/event-stream');
  if (!/^application\/json\s*(;|$)/i.test(headerOf(request, 'content-type') ?? ''))
    throw new HttpRefusal(415, 'The body must be application/json.');
  const message = readMessage(await readBody(request));
  if (!message) throw new HttpRefusal(400, 'The body is empty.', RPC.parseError);
  if ('error' in message)
    throw new HttpRefusal(400, message.error.message, message.error.code, message.ids[0]);
  if (message.batch)
    throw new HttpRefusal(400, 'Send each message by itself, not in a batch.', RPC.invalidRequest);
  if (!isRequest(message)) return message;
  if (!isId(message.id)) throw new HttpRefusal(400, 'An id is a string or a number.', RPC.invalidRequest);
  for (const [name, value] of Object.entries(mirroredIn(message))) {
    const header = headerOf(request, name);
    if (header === undefined || decodeHeader(header) !== value)
      throw new HttpRefusal(
        400,
        `The header ${name} must say what the body does.`,
        RPC.headerMismatch,
        message.id,
      );
  }
  return message;
}

async function readBody(request: IncomingMessage): Promise<Buffer> {
  const tooLarge = (): HttpRefusal => new HttpRefusal(413, `A body may have ${MAX_BODY_MIB} MiB at most.`);
  if (Number(headerOf(request, 'content-length')) > MAX_BODY_BYTES) throw tooLarge();
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_BODY_BYTES) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
