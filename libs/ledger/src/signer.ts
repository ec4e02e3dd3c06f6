import { createPrivateKey, generateKeyPairSync, hkdfSync, randomBytes, type KeyObject } from 'node:crypto';
import { formatVerifierKey, signCheckpoint, type Checkpoint } from '@docket/proof';
import { hmacWith, type Hmac } from './hmac';

type Purpose = 'snapshot' | 'snapshot-part' | 'request' | 'api-key' | 'webhook' | 'webhook-path' | 'secret';

/** The server's one secret: it signs checkpoints, and keys for other purposes are derived from it. */
export class Signer {
  private readonly privateKey: KeyObject;
  private readonly hmacs = new Map<Purpose, Hmac>();

  constructor(pkcs8Pem: string) {
    this.privateKey = createPrivateKey(pkcs8Pem);
    if (this.privateKey.asymmetricKeyType !== 'ed25519') throw new Error('it is not an Ed25519 key');
  }

  static generatePem(): string {
    return generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
  }

  newIdentity(workspace: string): { origin: string; verifierKey: string } {
    const origin = `docket/${workspace}/${randomBytes(8).toString('hex')}`;
    return { origin, verifierKey: this.verifierKeyFor(origin) };
  }

  verifierKeyFor(origin: string): string {
    return formatVerifierKey(origin, this.privateKey);
  }

  sign(checkpoint: Checkpoint): string {
    return signCheckpoint(checkpoint, this.privateKey);
  }

  mac(purpose: Purpose, message: string | Buffer): Buffer {
    let hmac = this.hmacs.get(purpose);
    if (!hmac) {
      const seed = Buffer.from(this.privateKey.export({ format: 'jwk' }).d ?? '', 'base64url');
      hmac = hmacWith(Buffer.from(hkdfSync('sha256', seed, '', `docket/${purpose}/1`, 32)));
      this.hmacs.set(purpose, hmac);
    }
    return hmac(message);
  }
}
