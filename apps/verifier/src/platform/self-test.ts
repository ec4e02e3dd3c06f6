import { Buffer } from './buffer';
import { hash, isSigned } from './crypto';

// The first test vector of RFC 8032, section 7.1, whose message is empty.
const KEY = 'd75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a';
const SIGNATURE =
  'e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e065224901555fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b';

/** Whether this browser tells a true signature from a false one, and its SHA-256 agrees with the page's. */
export async function canCheck(): Promise<boolean> {
  const [key, signature] = [Buffer.from(KEY, 'hex'), Buffer.from(SIGNATURE, 'hex')];
  try {
    const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', signature));
    return (
      Buffer.concat([digest]).toString('hex') === hash('sha256', signature) &&
      (await isSigned(Buffer.of(), key, signature)) &&
      !(await isSigned(Buffer.of(0), key, signature))
    );
  } catch {
    return false;
  }
}
