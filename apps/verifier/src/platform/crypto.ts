// As much of `node:crypto` as libs/proof needs to verify. The page's bundle has this in its place.
// A browser's own SHA-256 answers only by a promise, and each node of the tree waits for the last.
import { sha256 } from '@noble/hashes/sha2.js';
import { Buffer, type Bytes, type Encoding } from './buffer';

const HASH_BYTES = 32;
const KEY_BYTES = 32;
/** What stands before the bytes of an Ed25519 key in DER (RFC 8410). */
const SPKI_PREFIX = Buffer.from('302a300506032b6570032100', 'hex');

interface PublicKey {
  asymmetricKeyType: 'ed25519';
  bytes: Bytes;
}

const bytesOf = (data: string | Uint8Array): Uint8Array =>
  typeof data === 'string' ? Buffer.from(data) : data;

export function hash(
  _: 'sha256',
  data: string | Uint8Array,
  output: Encoding | 'buffer' = 'hex',
): string | Bytes {
  const digest = Buffer.alloc(HASH_BYTES);
  sha256.create().update(bytesOf(data)).digestInto(digest);
  return output === 'buffer' ? digest : digest.toString(output);
}

export function createPublicKey(
  source: { format: 'jwk'; key: { x: string } } | { format: 'der'; key: Bytes },
): PublicKey {
  if (source.format === 'jwk')
    return { asymmetricKeyType: 'ed25519', bytes: Buffer.from(source.key.x, 'base64url') };
  const start = SPKI_PREFIX.length;
  const bytes = Buffer.concat([source.key.subarray(start, start + KEY_BYTES)]);
  if (!SPKI_PREFIX.equals(source.key.subarray(0, start)) || bytes.length !== KEY_BYTES)
    throw new TypeError('It is not an Ed25519 key.');
  return { asymmetricKeyType: 'ed25519', bytes };
}

/** The browser's verdicts, in the order in which the running step asks for them. */
let verdicts: boolean[] = [];

/** Ends a step that needs a verdict which the browser has not given yet. */
class VerdictNeeded extends Error {
  constructor(readonly verdict: Promise<boolean>) {
    super('A signature was checked outside withSignatures.');
  }
}

/** Gives only what the browser has answered, so no signature passes unchecked. */
export function verify(_: null, message: Bytes, key: PublicKey, signature: Bytes): boolean {
  const verdict = verdicts.shift();
  if (verdict === undefined) throw new VerdictNeeded(isSigned(message, key.bytes, signature));
  return verdict;
}

/**
 * Node checks a signature at once, and a browser by a promise. So a step is run again after each verdict that it
 * had to wait for. It must change nothing before its last `verify`, and ask the same things each time.
 */
export function withSignatures<T>(step: () => T, known: boolean[] = []): T | Promise<T> {
  verdicts = [...known];
  try {
    return step();
  } catch (error) {
    if (!(error instanceof VerdictNeeded)) throw error;
    return error.verdict.then((verdict) => withSignatures(step, [...known, verdict]));
  } finally {
    verdicts = [];
  }
}

export async function isSigned(message: Bytes, key: Bytes, signature: Bytes): Promise<boolean> {
  const imported = await crypto.subtle.importKey('raw', key, 'Ed25519', false, ['verify']);
  return crypto.subtle.verify('Ed25519', imported, signature, message);
}

/** libs/proof imports it for the server. */
export function sign(): never {
  throw new TypeError('The page signs nothing.');
}
