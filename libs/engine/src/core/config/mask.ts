import { createHmac, randomBytes } from 'node:crypto';
import { Redactor } from '@docket/kernel';

/** Not the ledger's key: a message is not recorded, so with that key one could test guesses at a token unseen. */
const KEY = randomBytes(32);

/** Redacts a message for the log or for a caller. `adminKey` is DOCKET_ADMIN_KEY, which can be any text. */
export function mask(message: string, adminKey?: string): string {
  const digest = (secret: string): string => createHmac('sha256', KEY).update(secret).digest('hex');
  return new Redactor({ digest, literals: adminKey === undefined ? [] : [adminKey] }).text(message);
}
