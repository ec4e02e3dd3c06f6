import type { Webhook, WebhookRegistration, WebhookRemoval } from '@docket/client';
import { requestCommand, type RequestFlags } from '../changes/request';
import { connect } from '../connect';
import { fields } from '../histories/describe';
import { count, report, type ReportFlags } from '../output';
import { showTime } from '../times';

export interface RemoveFlags extends RequestFlags {
  reason: string;
}

export interface AddFlags extends RemoveFlags {
  slack?: boolean;
  types?: string;
}

export async function add(name: string, url: string, flags: AddFlags): Promise<void> {
  const { slack, reason } = flags;
  const types = flags.types?.split(',').map((type) => type.trim());
  const input = { name, url, types, reason, format: slack ? 'SLACK' : 'STANDARD' };
  if (flags.request) return requestCommand('registerWebhook', { input }, flags);
  const { added } = await connect().request<{ added: WebhookRegistration }>(
    'mutation ($input: WebhookInput!) { added: registerWebhook(input: $input) { name position secret } }',
    { input },
  );
  report(flags, added, () => [
    `The webhook ${name} is registered. Only later events are sent.`,
    ...(slack ? [] : [`Its secret, which is shown only now: ${added.secret}`]),
  ]);
}

export async function list(flags: ReportFlags): Promise<void> {
  const result = await connect().request<{ webhooks: Webhook[] }>(
    `{
      webhooks {
        name url format types position nextPosition lagEvents delivered lastDeliveredAt consecutiveFailures retryAt
        lastFailure { time position message }
      }
    }`,
  );
  const { webhooks } = result;
  report(flags, result, () => (webhooks.length > 0 ? webhooks.flatMap(describe) : ['There is no webhook.']));
}

export async function remove(name: string, flags: RemoveFlags): Promise<void> {
  if (flags.request) return requestCommand('removeWebhook', { name }, flags);
  const { removed } = await connect().request<{ removed: WebhookRemoval }>(
    'mutation ($name: ID!, $reason: String!) { removed: removeWebhook(name: $name, reason: $reason) { name position } }',
    { name, reason: flags.reason },
  );
  report(flags, removed, () => [`The webhook ${name} is removed.`]);
}

function describe(webhook: Webhook): string[] {
  const { name, url, format, types, delivered, lastDeliveredAt, consecutiveFailures, lastFailure, retryAt } =
    webhook;
  return [
    consecutiveFailures > 0 ? `${name}: failing, after ${count(consecutiveFailures, 'attempt')}` : name,
    ...fields([
      ['Sends', `${types.join(', ')}${format === 'SLACK' ? ', as Slack messages' : ''}`],
      ['To', url],
      [
        'Delivered',
        count(delivered, 'message') + (lastDeliveredAt ? `, last on ${showTime(lastDeliveredAt)}` : ''),
      ],
      ['Last failure', lastFailure && `on ${showTime(lastFailure.time)}. ${lastFailure.message}`],
      ['Next attempt', retryAt && showTime(retryAt)],
    ]),
  ];
}
