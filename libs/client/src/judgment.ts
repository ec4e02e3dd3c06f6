import { createPrivateKey, randomUUID, sign, type KeyObject } from 'node:crypto';
import type { Connection } from './connection';
import { DocketError, isPassing } from './errors';
import { pause } from './pause';
import type { Assignment, Verdict } from '../../contract/src/types.generated';

export const OUTAGE_PAUSE_MS = 2000;

const JUDGE = `mutation ($proposal: ID!, $verdict: Verdict!, $score: Float, $rationale: String, $signature: String) {
  judge(proposal: $proposal, verdict: $verdict, score: $score, rationale: $rationale, signature: $signature) { position }
}`;

export type Opinion = Verdict | { verdict: Verdict; score?: number; rationale?: string };

/** Signs the opinion if there is a key, and sends it until it is heard or the signal aborts. */
export async function submit(
  connection: Connection,
  { proposal, leafHash }: Assignment,
  opinion: Opinion | undefined,
  { key, signal }: { key?: KeyObject; signal: AbortSignal },
): Promise<void> {
  const { verdict, score, rationale } = typeof opinion === 'string' ? { verdict: opinion } : (opinion ?? {});
  if (verdict !== 'OK' && verdict !== 'BAD') throw new Error('The handler gave neither "OK" nor "BAD".');
  const signature =
    key && sign(null, Buffer.from(`docket-judgment/1\n${leafHash}\n${verdict}`), key).toString('base64');
  const idempotencyKey = randomUUID();
  for (;;) {
    try {
      await connection.request(JUDGE, { proposal, verdict, score, rationale, signature }, { idempotencyKey });
      return;
    } catch (error) {
      if (!isPassing(error)) throw error;
    }
    await pause(OUTAGE_PAUSE_MS, signal);
  }
}

export function readPrivateKey(given: string | KeyObject): KeyObject {
  const unfit = new DocketError(
    'BAD_INPUT',
    '"privateKey" must be an Ed25519 private key, as PKCS#8 PEM or a key object.',
  );
  let key: KeyObject;
  try {
    key = typeof given === 'string' ? createPrivateKey(given) : given;
  } catch {
    throw unfit;
  }
  if (key.type !== 'private' || key.asymmetricKeyType !== 'ed25519') throw unfit;
  return key;
}
