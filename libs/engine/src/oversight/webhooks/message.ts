// Messages in the Standard Webhooks format.
import { Webhook as StandardWebhook } from 'standardwebhooks';
import { decodeLeaf, type StoredEvent } from '@docket/events';
import type { Webhook } from '@docket/kernel';
import type { Signer } from '@docket/ledger';
import { hashLeaf } from '@docket/proof';

export interface Message {
  headers: Record<string, string>;
  body: string;
}

/** Derived, so that every server has it and nothing stores it. */
export function secretOf(signer: Signer, { registration }: Webhook): string {
  return `whsec_${signer.mac('webhook', registration).toString('base64')}`;
}

/** Made from the leaf alone. Each attempt has the same id and body, and its own timestamp. */
export function messageFor(signer: Signer, webhook: Webhook, event: StoredEvent, nowMs: number): Message {
  const { type, time, workspace, position, data } = decodeLeaf(event);
  const body = JSON.stringify({ type, timestamp: time, workspace, position, data });
  const id = `msg_${hashLeaf(event.leaf).toString('hex')}`;
  return {
    headers: {
      'content-type': 'application/json',
      'user-agent': 'Docket',
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(nowMs / 1000)),
      'webhook-signature': new StandardWebhook(secretOf(signer, webhook)).sign(id, new Date(nowMs), body),
    },
    body,
  };
}
