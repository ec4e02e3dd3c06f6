import { TOKEN_KINDS } from './known-tokens';

/** All that the variable `secrets` can hold. */
export const SECRET_KINDS: readonly string[] = [
  ...new Set([
    ...TOKEN_KINDS,
    ...['apikey', 'bearer', 'credential', 'custom', 'password', 'privatekey', 'token'],
    ...['discord', 'slack', 'telegram'],
  ]),
].sort();
