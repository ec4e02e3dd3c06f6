import type { IncomingHttpHeaders } from 'node:http';
import { Sender } from '@docket/engine';

export function senderOf(headers: IncomingHttpHeaders): Sender {
  return new Sender(bearerKey(headers.authorization), headers['idempotency-key']?.toString());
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
