import { getOwn, nodeAt, type Json } from '@docket/json';
import type { JWTPayload } from 'jose' with { 'resolution-mode': 'import' };

export type Claims = JWTPayload & { sub: string; iat: number; exp: number };

/** A claim's name may be a URL, dots and all; only otherwise do dots lead into nested claims. */
export function claimAt(claims: Claims, name: string): unknown {
  return getOwn(claims, name) ?? nodeAt(claims as Json, name.split('.'));
}

/** Some providers send a boolean claim as text. */
export function isTrue(claim: unknown): boolean {
  return claim === true || claim === 'true';
}
