import { createPublicKey, verify, type KeyObject } from 'node:crypto';

const KEY_BYTES = 32;
const SIGNATURE_BYTES = 64;

/** What a monitor signs. The leaf hash commits to the workspace, the position and the content. */
export function judgmentText(leafHash: string, verdict: string): string {
  return `docket-judgment/1\n${leafHash}\n${verdict}`;
}

export function isSignedBy(publicKey: string, text: string, signature: string): boolean {
  const [key, bytes] = [readPublicKey(publicKey), decode(signature)];
  return key !== undefined && bytes.length === SIGNATURE_BYTES && verify(null, Buffer.from(text), key, bytes);
}

export function readPublicKey(text: string): KeyObject | undefined {
  try {
    // Node would take a private key too, and it would then stand in the ledger for ever.
    if (text.includes('PRIVATE KEY')) return undefined;
    const bytes = decode(text.replace(/-----(BEGIN|END) PUBLIC KEY-----|\\n/g, ''));
    const key =
      bytes.length === KEY_BYTES
        ? createPublicKey({
            format: 'jwk',
            key: { kty: 'OKP', crv: 'Ed25519', x: bytes.toString('base64url') },
          })
        : createPublicKey({ format: 'der', type: 'spki', key: bytes });
    return key.asymmetricKeyType === 'ed25519' ? key : undefined;
  } catch {
    return undefined;
  }
}

/** No key or signature in base64 is as long as one in hex, so the two cannot be confused. */
function decode(text: string): Buffer {
  const compact = text.replace(/\s/g, '');
  if (/^(?:[0-9a-f]{64}){1,2}$/i.test(compact)) return Buffer.from(compact, 'hex');
  return /^[\w+/-]*={0,2}$/.test(compact) ? Buffer.from(compact, 'base64') : Buffer.alloc(0);
}
