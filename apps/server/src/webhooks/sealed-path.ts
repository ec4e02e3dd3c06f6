// A receiver's path often holds its token. That must be sent with each message, yet be read by no auditor.
import { createCipheriv, createDecipheriv } from 'node:crypto';
import type { Redactor, Webhook } from '@docket/kernel';
import type { Signer } from '@docket/ledger';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const LONG_WORD = /[\w-]{16,}/g;

type StoredPath = Pick<Webhook, 'path' | 'sealedPath'>;

/** The path with its secrets redacted; and, if it has any, the original under the server's key. */
export function sealPath(signer: Signer, redactor: Redactor, receiver: string, original: string): StoredPath {
  const url = redactor.text(receiver + original);
  const path = (url.startsWith(receiver) ? url.slice(receiver.length) : redactor.text(original)).replace(
    LONG_WORD,
    (word) => redactor.value(word, { kind: 'webhook', takes: 'generated' }) as string,
  );
  if (path === original) return { path };
  // It follows from the path, so that a retry is the same request.
  const nonce = signer.mac('webhook-path', `nonce ${original}`).subarray(0, NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, signer.mac('webhook-path', 'key'), nonce);
  const text = Buffer.concat([cipher.update(original), cipher.final()]);
  return { path, sealedPath: Buffer.concat([nonce, cipher.getAuthTag(), text]).toString('hex') };
}

/** Nothing if it was sealed under another signing key. */
export function openPath(signer: Signer, { path, sealedPath }: StoredPath): string | undefined {
  if (sealedPath === undefined) return path;
  const sealed = Buffer.from(sealedPath, 'hex');
  const textStart = NONCE_BYTES + TAG_BYTES;
  try {
    const key = signer.mac('webhook-path', 'key');
    const decipher = createDecipheriv(CIPHER, key, sealed.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(sealed.subarray(NONCE_BYTES, textStart));
    return Buffer.concat([decipher.update(sealed.subarray(textStart)), decipher.final()]).toString();
  } catch {
    return undefined;
  }
}
