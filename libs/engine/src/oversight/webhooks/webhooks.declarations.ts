import type { Webhook as WebhookView, WebhookRegistration, WebhookRemoval } from '@docket/contract';
import { Refusal, requireEvent, type WebhookEventType } from '@docket/events';
import type { Webhook } from '@docket/kernel';
import { command, query } from '../../core/bus/declare';
import { Settings } from '../../core/config/settings';
import { readState } from '../../core/reading/read-state';
import { record, recordAndRead } from '../../core/writing/record-input';
import { AddressGuard } from './address-guard';
import { secretOf } from './message';
import type { Progress } from './progress';
import { ProgressStore } from './progress-store';
import { readReceiverUrl } from './receiver-url';
import { sealPath } from './sealed-path';
import { checkSlackWebhook, SLACK_TYPES } from './slack-message';

const STANDARD_TYPES: WebhookEventType[] = ['ObserverTransitioned', 'ReviewRequested', 'MaturityChanged'];

export const WebhooksQuery = query('webhooks', {
  roles: ['OPERATOR', 'AUDITOR'],
  inject: [ProgressStore],
  async run(caller, _, store): Promise<WebhookView[]> {
    const { webhooks, size } = await readState(caller, null, ({ state }) => ({
      webhooks: [...state.webhooks.values()],
      size: state.size,
    }));
    const stored = await Promise.all(webhooks.map((webhook) => store.find(webhook))).catch(() => {
      throw new Refusal('UNAVAILABLE', "The webhooks' progress cannot be read; see the log.");
    });
    return webhooks.map((webhook, index) => webhookView(webhook, stored[index]?.progress, size));
  },
});

export const RegisterWebhookCommand = command('registerWebhook', {
  records: 'WebhookRegistered',
  inject: [AddressGuard, Settings],
  async run(caller, { input }, guard, { publicUrl }): Promise<WebhookRegistration> {
    const { name, reason } = input;
    const { receiver, path } = readReceiverUrl(input.url, guard);
    const stored = sealPath(caller.workspace.signer, caller.workspace.ledger.redactor(), receiver, path);
    const format = input.format === 'SLACK' ? input.format : undefined;
    const types = [...new Set(input.types ?? (format ? SLACK_TYPES : STANDARD_TYPES))];
    if (format) checkSlackWebhook(types, publicUrl);
    const data = { name, receiver, types, format };
    const webhook = await recordAndRead(
      caller,
      { type: 'WebhookRegistered', data, content: { ...stored, reason } },
      ({ webhooks }) => webhooks.get(name) as Webhook,
    );
    return { name, position: webhook.registeredAt, secret: secretOf(caller.workspace.signer, webhook) };
  },
});

export const RemoveWebhookCommand = command('removeWebhook', {
  records: 'WebhookRemoved',
  async run(caller, { name, reason }): Promise<WebhookRemoval> {
    const events = await record(caller, { type: 'WebhookRemoved', data: { name }, content: { reason } });
    return { name, position: requireEvent(events, 'WebhookRemoved').position };
  },
});

function webhookView(webhook: Webhook, progress: Progress | undefined, size: number): WebhookView {
  const { name, receiver, path, types, registeredAt } = webhook;
  const timeOf = (ms: number): string => new Date(ms).toISOString();
  const { cursor, delivered = 0, failures = 0, lastDeliveredAtMs, lastFailure, retryAtMs } = progress ?? {};
  const nextPosition = cursor?.next ?? registeredAt + 1;
  return {
    name,
    url: receiver + path,
    format: webhook.format ?? 'STANDARD',
    types: [...types],
    position: registeredAt,
    nextPosition,
    lagEvents: Math.max(0, size - nextPosition),
    delivered,
    lastDeliveredAt: lastDeliveredAtMs === undefined ? null : timeOf(lastDeliveredAtMs),
    consecutiveFailures: failures,
    lastFailure: lastFailure && {
      position: lastFailure.position,
      time: timeOf(lastFailure.atMs),
      message: lastFailure.cause,
    },
    retryAt: retryAtMs === undefined ? null : timeOf(retryAtMs),
  };
}
