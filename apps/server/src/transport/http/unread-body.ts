import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyInstance } from 'fastify';

const PATIENCE_MS = 5000;
const LOOK_EVERY_MS = 25;
const SILENT_LOOKS = 10;

/**
 * A body that is refused unread is let in and dropped before the answer goes out, for as long as it keeps coming.
 * Closing on a client that is still sending would reset the connection, and it would take the refusal for an outage.
 */
export function dropUnreadBodies(fastify: FastifyInstance): void {
  fastify.addHook('onError', async ({ raw }) => {
    if (raw.complete) return;
    let silentLooks = 0;
    raw.on('data', () => (silentLooks = 0)).resume();
    const endMs = performance.now() + PATIENCE_MS;
    while (!raw.complete && silentLooks++ < SILENT_LOOKS && performance.now() < endMs)
      await sleep(LOOK_EVERY_MS);
  });
}
