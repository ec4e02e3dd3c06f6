import { randomBytes } from 'node:crypto';
import { hashKey } from '@docket/kernel';

export const DEFAULT_WORKSPACE = 'default';
export const FIRST_ADMIN = 'admin';

const KEY = /^dk_([a-z0-9][a-z0-9-]{0,62})_/;

/** A key names its workspace, so that a request needs nothing else. */
export function formatKey(workspace: string, secret: Buffer = randomBytes(32)): string {
  return `dk_${workspace}_${secret.toString('base64url')}`;
}

/** Of 32 random bytes, about 30 differ, and in practice never fewer than this. */
const MIN_DIFFERENT_BYTES = 16;

/** Whether `formatKey` could have made it. It catches a filler, and cannot prove that a key is random. */
export function looksDrawn(key: string, workspace: string): boolean {
  const secret = Buffer.from(key.slice(-43), 'base64url');
  return (
    secret.length === 32 &&
    key === formatKey(workspace, secret) &&
    new Set(secret).size >= MIN_DIFFERENT_BYTES
  );
}

/** Where a key may belong. `default` is always a candidate, since DOCKET_ADMIN_KEY can be any text. */
export function workspacesOfKey(key: string): string[] {
  const named = KEY.exec(key)?.[1];
  return named === undefined || named === DEFAULT_WORKSPACE
    ? [DEFAULT_WORKSPACE]
    : [named, DEFAULT_WORKSPACE];
}

/** What a new workspace stores of its first key. */
export interface SaltedKey {
  keySalt: string;
  keyHash: string;
}

export function saltedKey(key: string): SaltedKey {
  const keySalt = randomBytes(16).toString('hex');
  return { keySalt, keyHash: hashKey(keySalt, key) };
}
