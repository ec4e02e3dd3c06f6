import { hash } from 'node:crypto';
import { canonicalJson } from '@docket/json';

/** For the state alone, which an erasure purges. It is unsalted, so it must never go into an event. */
export function digestOf(content: unknown): string {
  return hash('sha256', canonicalJson(content), 'base64url').slice(0, 22);
}
