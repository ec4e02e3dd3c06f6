// Messages in the Standard Webhooks format.
import { createHmac } from 'node:crypto';
import { decodeLeaf, type StoredEvent } from '@docket/events';
import type { Webhook } from '@docket/kernel';
import type { Signer } from '@docket/ledger';
import { hashLeaf } from '@docket/proof';

export interface Message {
  headers: Record<string, string>;
  body: string;
}

/** Derived, so that every server has it and nothing stores it. */
function keyOf(signer: Signer, { registration }: Webhook): Buffer {
  return signer.mac('webhook', registration);
}

export function secretOf(signer: Signer, webhook: Webhook): string {
  return `whsec_${keyOf(signer, webhook).toString('base64')}`;
}

/** Made from the leaf alone. Each attempt has the same id and body, and its own timestamp. */
export function messageFor(signer: Signer, webhook: Webhook, event: StoredEvent, nowMs: number): Message {
  const { type, time, workspace, position, data } = decodeLeaf(event);
  const body = JSON.stringify({ type, timestamp: time, workspace, position, data });
  const id = `msg_${hashLeaf(event.leaf).toString('hex')}`;
  const timestamp = String(Math.floor(nowMs / 1000));
  const signature = createHmac('sha256', keyOf(signer, webhook))
    .update(`${id}.${timestamp}.${body}`)
    .digest('base64');
  return {
    headers: {
      'content-type': 'application/json',
      'user-agent': 'Docket',
      'webhook-id': id,
      'webhook-timestamp': timestamp,
      'webhook-signature': `v1,${signature}`,
    },
    body,
  };
}
