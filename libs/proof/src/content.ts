import { hash } from 'node:crypto';

export const SALT_BYTES = 16;

export function hashContent(salt: Uint8Array, content: string): string {
  return hash('sha256', Buffer.concat([salt, Buffer.from(content)]));
}
