import { hash } from 'node:crypto';

const BLOCK_BYTES = 64;

export type Hmac = (message: string | Buffer) => Buffer;

/**
 * HMAC-SHA-256 (RFC 2104) for a key of at most 64 bytes. Every call needs two, and setting up `createHmac` for
 * them took 4% of the gate's thread.
 */
export function hmacWith(key: Buffer): Hmac {
  const padded = Buffer.concat([key], BLOCK_BYTES);
  const [inner, outer] = [padded.map((byte) => byte ^ 0x36), padded.map((byte) => byte ^ 0x5c)];
  return (message) =>
    sha256(outer, sha256(inner, typeof message === 'string' ? Buffer.from(message) : message));
}

/** By way of text, which lands in Node's pool of buffers. */
function sha256(pad: Uint8Array, message: Buffer): Buffer {
  return Buffer.from(hash('sha256', Buffer.concat([pad, message]), 'binary'), 'binary');
}
