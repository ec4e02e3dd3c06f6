import type { ServerResponse } from 'node:http';
import { Sender } from '@docket/engine';
import type { FastifyReply } from 'fastify';

export function senderOf({ request: { headers, exchange }, raw }: FastifyReply): Sender {
  let gone: AbortSignal | undefined;
  const whenGone = (): AbortSignal => (gone ??= signalOfClose(raw));
  const { key, memory, caller } = exchange;
  return new Sender(key, headers['idempotency-key']?.toString(), whenGone, memory, caller);
}

function signalOfClose(response: ServerResponse): AbortSignal {
  if (response.destroyed) return AbortSignal.abort();
  const closed = new AbortController();
  response.once('close', () => closed.abort());
  return closed.signal;
}

/** Node reads a header as Latin-1, and a key is UTF-8. */
export function bearerKey(header: string | undefined): string | undefined {
  return keyIn(header && Buffer.from(header, 'latin1').toString());
}

export function keyIn(authorization: unknown): string | undefined {
  return typeof authorization === 'string'
    ? /^ *Bearer +(.+)$/is.exec(authorization)?.[1]?.trim()
    : undefined;
}
