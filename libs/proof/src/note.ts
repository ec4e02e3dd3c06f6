// C2SP signed notes (c2sp.org/signed-note), with Ed25519 keys.
import { createPublicKey, hash, sign, verify, type KeyObject } from 'node:crypto';
import { decodeBase64, ProofError } from './encoding';

const ED25519 = 0x01;
const KEY_ID_BYTES = 4;
const PUBLIC_KEY_BYTES = 32;
const MAX_SIGNATURES = 100;
const VERIFIER_KEY = /^([^\s+]+)\+([0-9a-f]{8})\+(\S+)$/u;
const SIGNATURE_LINE = /^— ([^\s+]+) (\S+)$/u;
// eslint-disable-next-line no-control-regex -- the format forbids exactly these
const CONTROL_CHARACTER = /[\x00-\x09\x0b-\x1f]/;

export interface VerifierKey {
  name: string;
  id: Buffer;
  publicKey: KeyObject;
}

export function formatVerifierKey(name: string, key: KeyObject): string {
  const encoded = encodePublicKey(key);
  return `${name}+${keyId(name, encoded).toString('hex')}+${encoded.toString('base64')}`;
}

export function parseVerifierKey(text: string): VerifierKey {
  const [, name, hexId, base64] = VERIFIER_KEY.exec(text.trim()) ?? [];
  if (name === undefined || base64 === undefined) {
    throw new ProofError('a verifier key has the form NAME+8 hex digits+base64');
  }
  const encoded = decodeBase64(base64, 'the verifier key');
  if (encoded[0] !== ED25519 || encoded.length !== 1 + PUBLIC_KEY_BYTES) {
    throw new ProofError('the verifier key is not an Ed25519 key');
  }
  const id = keyId(name, encoded);
  if (id.toString('hex') !== hexId)
    throw new ProofError("the verifier key's id does not fit its name and key");
  const x = encoded.subarray(1).toString('base64url');
  return { name, id, publicKey: createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } }) };
}

export function signNote(text: string, name: string, privateKey: KeyObject): string {
  const id = keyId(name, encodePublicKey(privateKey));
  const signature = Buffer.concat([id, sign(null, Buffer.from(text), privateKey)]);
  return `${text}\n— ${name} ${signature.toString('base64')}\n`;
}

/** The note's text, if `key` signed it. Signatures by other keys, such as witnesses, are ignored. */
export function openNote(note: string, key: VerifierKey): string {
  const { text, signatures } = splitNote(note);
  const own = signatures.filter(({ name, id }) => name === key.name && id.equals(key.id));
  if (own.length === 0)
    throw new ProofError(`it is not signed by the key ${key.name}+${key.id.toString('hex')}`);
  if (!own.every(({ signature }) => verify(null, Buffer.from(text), key.publicKey, signature))) {
    throw new ProofError('its signature is wrong');
  }
  return text;
}

export function splitNote(note: string): {
  text: string;
  signatures: { name: string; id: Buffer; signature: Buffer }[];
} {
  const split = note.lastIndexOf('\n\n');
  if (split === -1 || !note.endsWith('\n') || !note.isWellFormed() || CONTROL_CHARACTER.test(note)) {
    throw new ProofError('it is not a signed note');
  }
  const lines = note.slice(split + 2, -1).split('\n');
  if (lines.length > MAX_SIGNATURES) throw new ProofError(`it has over ${MAX_SIGNATURES} signatures`);
  const signatures = lines.map((line) => {
    const [, name, base64] = SIGNATURE_LINE.exec(line) ?? [];
    if (name === undefined || base64 === undefined) throw new ProofError('a signature line is malformed');
    const bytes = decodeBase64(base64, 'a signature');
    return { name, id: bytes.subarray(0, KEY_ID_BYTES), signature: bytes.subarray(KEY_ID_BYTES) };
  });
  return { text: note.slice(0, split + 1), signatures };
}

function encodePublicKey(key: KeyObject): Buffer {
  const { x = '' } = key.export({ format: 'jwk' });
  return Buffer.concat([Buffer.of(ED25519), Buffer.from(x, 'base64url')]);
}

function keyId(name: string, encodedKey: Buffer): Buffer {
  const named = Buffer.concat([Buffer.from(`${name}\n`), encodedKey]);
  return hash('sha256', named, 'buffer').subarray(0, KEY_ID_BYTES);
}
