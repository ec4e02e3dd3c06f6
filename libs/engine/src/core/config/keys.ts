import { randomBytes } from 'node:crypto';

export const DEFAULT_WORKSPACE = 'default';
export const FIRST_ADMIN = 'admin';

const KEY = /^dk_([a-z0-9][a-z0-9-]{0,62})_/;

/** A key names its workspace, so that a request needs nothing else. */
export function formatKey(workspace: string, secret: Buffer = randomBytes(32)): string {
  return `dk_${workspace}_${secret.toString('base64url')}`;
}

/** Where a key may belong. `default` is always a candidate, since DOCKET_ADMIN_KEY can be any text. */
export function workspacesOfKey(key: string): string[] {
  const named = KEY.exec(key)?.[1];
  return named === undefined || named === DEFAULT_WORKSPACE
    ? [DEFAULT_WORKSPACE]
    : [named, DEFAULT_WORKSPACE];
}
