// Sealed bytes are the nonce, the tag and the ciphertext, in that order. Ledgers store them, so the order is fixed.
import { createCipheriv, createDecipheriv } from 'node:crypto';

const CIPHER = 'aes-256-gcm';
export const NONCE_BYTES = 12;
const TEXT_START = NONCE_BYTES + 16;

export function sealText(key: Buffer, nonce: Buffer, text: string): Buffer {
  const cipher = createCipheriv(CIPHER, key, nonce);
  const ciphertext = Buffer.concat([cipher.update(text), cipher.final()]);
  return Buffer.concat([nonce, cipher.getAuthTag(), ciphertext]);
}

/** Nothing if it was sealed under another key. */
export function openText(key: Buffer, sealed: Buffer): string | undefined {
  try {
    const decipher = createDecipheriv(CIPHER, key, sealed.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(sealed.subarray(NONCE_BYTES, TEXT_START));
    return Buffer.concat([decipher.update(sealed.subarray(TEXT_START)), decipher.final()]).toString();
  } catch {
    return undefined;
  }
}
