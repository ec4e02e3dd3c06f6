import { finished } from 'node:stream/promises';
import type { FastifyInstance } from 'fastify';

const PATIENCE_MS = 5000;

/**
 * A body that is refused unread is let in and dropped before the answer goes out. Closing on a client
 * that is still sending would reset the connection, and it would take the refusal for an outage.
 */
export function dropUnreadBodies(fastify: FastifyInstance): void {
  fastify.addHook('onError', async ({ raw }) => {
    if (raw.complete) return;
    await finished(raw.resume(), { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => undefined);
  });
}
