import { badInputAt } from '@docket/events';
import { readPublicKey } from '@docket/proof';

export function checkPublicKey(publicKey: string | undefined): void {
  if (publicKey === undefined || readPublicKey(publicKey)) return;
  throw badInputAt(
    ['publicKey'],
    'must be an Ed25519 public key, as PEM or as its 32 bytes in base64 or hex',
  );
}
