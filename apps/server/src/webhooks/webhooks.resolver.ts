import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import type {
  Webhook as WebhookView,
  WebhookInput,
  WebhookRegistration,
  WebhookRemoval,
} from '@docket/client';
import { Refusal, requireEvent, type WebhookEventType } from '@docket/events';
import type { Webhook } from '@docket/kernel';
import { Signer } from '@docket/ledger';
import { CurrentCaller } from '../api/context';
import { FeatureResolver } from '../api/resolver';
import type { Caller } from '../core/caller';
import { AddressGuard } from './address-guard';
import { secretOf } from './message';
import type { Progress } from './progress';
import { ProgressStore } from './progress-store';
import { readReceiverUrl } from './receiver-url';
import { sealPath } from './sealed-path';

const ALL_TYPES: WebhookEventType[] = ['ObserverTransitioned', 'ReviewRequested', 'MaturityChanged'];

@Resolver()
export class WebhooksResolver extends FeatureResolver {
  constructor(
    private readonly guard: AddressGuard,
    private readonly store: ProgressStore,
    private readonly signer: Signer,
  ) {
    super();
  }

  @Query()
  async webhooks(@CurrentCaller() caller: Caller): Promise<WebhookView[]> {
    const { webhooks, size } = await this.read(caller, null, ({ state }) => ({
      webhooks: [...state.webhooks.values()],
      size: state.size,
    }));
    const stored = await Promise.all(webhooks.map((webhook) => this.store.find(webhook))).catch(() => {
      throw new Refusal('UNAVAILABLE', "The webhooks' progress cannot be read; see the log.");
    });
    return webhooks.map((webhook, index) => webhookView(webhook, stored[index]?.progress, size));
  }

  @Mutation()
  async registerWebhook(
    @CurrentCaller() caller: Caller,
    @Args('input') input: WebhookInput,
  ): Promise<WebhookRegistration> {
    const { name, reason } = input;
    const { receiver, path } = readReceiverUrl(input.url, this.guard);
    const stored = sealPath(this.signer, caller.workspace.ledger.redactor(), receiver, path);
    const data = { name, receiver, types: [...new Set(input.types ?? ALL_TYPES)] };
    const webhook = await this.recordAndRead(
      caller,
      { type: 'WebhookRegistered', data, content: { ...stored, reason } },
      ({ webhooks }) => webhooks.get(name) as Webhook,
    );
    return { name, position: webhook.registeredAt, secret: secretOf(this.signer, webhook) };
  }

  @Mutation()
  async removeWebhook(
    @CurrentCaller() caller: Caller,
    @Args() { name, reason }: { name: string; reason: string },
  ): Promise<WebhookRemoval> {
    const events = await this.record(caller, { type: 'WebhookRemoved', data: { name }, content: { reason } });
    return { name, position: requireEvent(events, 'WebhookRemoved').position };
  }
}

function webhookView(webhook: Webhook, progress: Progress | undefined, size: number): WebhookView {
  const { name, receiver, path, types, registeredAt } = webhook;
  const timeOf = (ms: number): string => new Date(ms).toISOString();
  const { cursor, delivered = 0, failures = 0, lastDeliveredAtMs, lastFailure, retryAtMs } = progress ?? {};
  const nextPosition = cursor?.next ?? registeredAt + 1;
  return {
    name,
    url: receiver + path,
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
