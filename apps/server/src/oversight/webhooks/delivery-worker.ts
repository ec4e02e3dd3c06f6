import { setTimeout as sleep } from 'node:timers/promises';
import {
  afterDelivery,
  afterFailure,
  isDue,
  leased,
  messageFor,
  openPath,
  type EngineDependencies,
  type Progress,
  type ProgressStore,
  type SendFailure,
  type StoredProgress,
  type Workspace,
} from '@docket/engine';
import type { StoredEvent } from '@docket/events';
import type { Webhook } from '@docket/kernel';
import { Metrics } from '../../platform/metrics';
import { cursorPast, cursorPastPosition, fitsLedger, MOST_EVENTS_SCANNED, seek } from './cursor';
import type { WebhookSender } from './sender';

/** How often a webhook that must wait looks again, and how long events that it does not take may gather. */
const PAUSE_MS = 250;
const AFTER_ERROR_MS = 1000;

export interface DeliveryDependencies extends Pick<EngineDependencies, 'settings' | 'signer' | 'log'> {
  metrics: Metrics;
  store: ProgressStore;
  sender: WebhookSender;
}

/**
 * Delivers one webhook's events in order. Every server runs one; they take turns through the stored
 * progress, whose cursor passes an event only once the receiver has accepted it.
 */
export class DeliveryWorker {
  /** As last read. */
  progress: Progress | undefined;
  private readonly stopping = new AbortController();
  private readonly running: Promise<void>;

  constructor(
    private readonly dependencies: DeliveryDependencies,
    readonly workspace: Workspace,
    readonly webhook: Webhook,
  ) {
    this.running = this.run();
  }

  /** Cuts off any attempt under way, which will be made again. */
  stop(): Promise<void> {
    this.stopping.abort();
    return this.running;
  }

  private async run(): Promise<void> {
    const { signal } = this.stopping;
    const { log, metrics } = this.dependencies;
    for (let wasFailing = false; !signal.aborted;) {
      try {
        await this.step();
        wasFailing = false;
      } catch (error) {
        if (signal.aborted) return;
        metrics.countFailure(this.workspace.name, 'webhooks');
        if (!wasFailing)
          log.infrastructureFailure("a webhook's progress cannot be kept", error, this.labels());
        wasFailing = true;
        await this.pause(AFTER_ERROR_MS);
      }
    }
  }

  private async step(): Promise<unknown> {
    const { store, settings } = this.dependencies;
    const { ledger } = this.workspace;
    // A ledger that contradicts its checkpoint is not to be spoken for.
    if (ledger.fault) return this.pause(PAUSE_MS);
    const stored = await store.find(this.webhook);
    if (!stored) {
      const cursor = await cursorPastPosition(ledger, this.webhook.registeredAt);
      return store.begin(this.webhook, { cursor, delivered: 0, failures: 0 });
    }
    const { progress } = stored;
    this.progress = progress;
    if (!isDue(progress, settings.nowMs())) return this.pause(PAUSE_MS);
    if (!(await fitsLedger(ledger, progress.cursor))) return this.rewind(stored);
    if (ledger.size <= progress.cursor.next)
      return ledger.growthPast(progress.cursor.next, this.stopping.signal);

    const { cursor, event } = await seek(ledger, progress.cursor, this.webhook.types);
    if (event) return this.attempt(stored, { ...progress, cursor }, event);
    await store.replace(stored, { ...progress, cursor });
    return ledger.size - cursor.next < MOST_EVENTS_SCANNED && this.pause(PAUSE_MS);
  }

  private async attempt(stored: StoredProgress, progress: Progress, event: StoredEvent): Promise<unknown> {
    const { store, settings } = this.dependencies;
    const webhook = await this.current();
    const lease = webhook && (await store.replace(stored, leased(progress, settings.nowMs())));
    if (!lease) return this.pause(PAUSE_MS);
    let outcome: Progress = { ...progress, leasedUntilMs: undefined };
    try {
      const failure = await this.send(webhook, event);
      this.report(progress, failure?.cause);
      outcome = failure
        ? afterFailure(progress, failure, settings.nowMs(), Math.random())
        : afterDelivery(progress, cursorPast(event), settings.nowMs());
    } finally {
      await store.replace(lease, outcome);
    }
  }

  private async send(webhook: Webhook, event: StoredEvent): Promise<SendFailure | undefined> {
    const { sender, signer, settings } = this.dependencies;
    const path = openPath(signer, webhook);
    if (path === undefined)
      return { cause: 'Its URL cannot be read under this signing key. Register it again.' };
    const message = messageFor(webhook, event, {
      signer,
      settings,
      calendar: this.workspace.ledger.calendar,
    });
    return 'cause' in message ? message : sender.send({ ...webhook, path }, message, this.stopping.signal);
  }

  /** The cursor is in a part of the ledger that a restore gave up. All before the restore was behind it. */
  private async rewind(stored: StoredProgress): Promise<unknown> {
    const webhook = await this.current();
    if (!webhook) return this.pause(PAUSE_MS);
    const cursor = await cursorPastPosition(
      this.workspace.ledger,
      webhook.restoredAt ?? webhook.registeredAt,
    );
    return this.dependencies.store.replace(stored, {
      ...stored.progress,
      cursor,
      failures: 0,
      retryAtMs: undefined,
    });
  }

  /** Nothing if any server has removed it. An erasure may have changed its path. */
  private async current(): Promise<Webhook | undefined> {
    const webhook = await this.workspace.ledger.read(({ webhooks }) => webhooks.get(this.webhook.name));
    return webhook?.registration === this.webhook.registration ? webhook : undefined;
  }

  private report({ failures }: Progress, cause: string | undefined): void {
    const { log, metrics } = this.dependencies;
    metrics.countWebhookAttempt(this.labels(), cause === undefined ? 'delivered' : 'failed');
    if (cause !== undefined && failures === 0)
      log.write('warn', 'a webhook is failing', { ...this.labels(), cause });
    if (cause === undefined && failures > 0) log.write('info', 'a webhook has recovered', this.labels());
  }

  labels(): { workspace: string; webhook: string } {
    return { workspace: this.workspace.name, webhook: this.webhook.name };
  }

  private async pause(ms: number): Promise<void> {
    await sleep(ms, undefined, { signal: this.stopping.signal }).catch(() => undefined);
  }
}
