// A receiver's path often holds its token. That must be sent with each message, yet be read by no auditor.
import type { Redactor, Webhook } from '@docket/kernel';
import type { Signer } from '@docket/ledger';
import { NONCE_BYTES, openText, sealText } from '../../core/writing/sealed-text';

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
  return { path, sealedPath: sealText(signer.mac('webhook-path', 'key'), nonce, original).toString('hex') };
}

/** Nothing if it was sealed under another signing key. */
export function openPath(signer: Signer, { path, sealedPath }: StoredPath): string | undefined {
  if (sealedPath === undefined) return path;
  return openText(signer.mac('webhook-path', 'key'), Buffer.from(sealedPath, 'hex'));
}
