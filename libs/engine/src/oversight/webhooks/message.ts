// Messages in the Standard Webhooks format.
import { Webhook as StandardWebhook } from 'standardwebhooks';
import { decodeLeaf, type StoredEvent } from '@docket/events';
import type { Calendar, Webhook } from '@docket/kernel';
import type { Signer } from '@docket/ledger';
import { hashLeaf } from '@docket/proof';
import type { Settings } from '../../core/config/settings';
import type { SendFailure } from './progress';
import { NO_PUBLIC_URL, slackBody } from './slack-message';

export interface Message {
  headers: Record<string, string>;
  body: string;
}

/** Derived, so that every server has it and nothing stores it. */
export function secretOf(signer: Signer, { registration }: Webhook): string {
  return `whsec_${signer.mac('webhook', registration).toString('base64')}`;
}

interface Sending {
  signer: Signer;
  settings: Settings;
  calendar: Calendar;
}

/** Made from the leaf alone. Each attempt has the same id, and its own timestamp. */
export function messageFor(
  webhook: Webhook,
  event: StoredEvent,
  { signer, settings, calendar }: Sending,
): Message | SendFailure {
  const [leaf, nowMs, { publicUrl }] = [decodeLeaf(event), settings.nowMs(), settings];
  const { type, time, workspace, position, data } = leaf;
  let payload: object = { type, timestamp: time, workspace, position, data };
  if (webhook.format === 'SLACK') {
    if (publicUrl === undefined) return { cause: NO_PUBLIC_URL };
    payload = slackBody(leaf, publicUrl, calendar);
  }
  const body = JSON.stringify(payload);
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
