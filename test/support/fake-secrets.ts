// Built as the tests run, so that the repository holds nothing for a secret scanner to find.
import { createHash, generateKeyPairSync } from 'node:crypto';

export const TOKEN = /secret-([a-z]+)-[0-9a-f]{16}/g;

/** Letters and digits that look random, and are the same for the same seed. */
export function noise(length: number, seed: string = ''): string {
  const bytes = createHash('shake256', { outputLength: 2 * length + 16 }).update(seed);
  return bytes.digest('base64').replace(/[+/=]/g, '').slice(0, length);
}

export function hexNoise(length: number, seed: string = ''): string {
  return createHash('shake256', { outputLength: length }).update(seed).digest('hex').slice(0, length);
}

export function githubToken(seed: string = ''): string {
  return `ghp_${noise(36, seed)}`;
}

export function privateKey(type: 'pkcs8' | 'sec1' = 'pkcs8', passphrase?: string): string {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const lock = passphrase === undefined ? {} : { cipher: 'aes-128-cbc', passphrase };
  return privateKey
    .export({ type, format: 'pem', ...lock })
    .toString()
    .trim();
}

export function armoured(label: string, lines: string[]): string {
  return [`-----BEGIN ${label}-----`, ...lines, `-----END ${label}-----`].join('\n');
}

/** With `<kind>` for each token. */
export function showKinds(text: string): string {
  return text.replace(TOKEN, '<$1>');
}
