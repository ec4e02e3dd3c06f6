import type { WebhookEventType } from '@docket/events';

export interface Webhook {
  readonly name: string;
  /** The URL's scheme, host and port; and the rest of it. */
  readonly receiver: string;
  readonly path: string;
  /** If `path` is redacted: the original, under the server's key. */
  readonly sealedPath?: string;
  readonly types: readonly WebhookEventType[];
  readonly format?: 'SLACK';
  readonly registeredAt: number;
  /** Names this registration alone, even where a restore from backup uses its position again. */
  readonly registration: string;
  /** The position of the latest restore since then. */
  readonly restoredAt?: number;
}

export interface WebhookState {
  webhooks: Map<string, Webhook>;
}

export function emptyWebhookState(): WebhookState {
  return { webhooks: new Map() };
}
