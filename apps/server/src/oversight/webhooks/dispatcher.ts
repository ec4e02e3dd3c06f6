import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Log, ProgressStore, Settings, Workspaces, type Workspace } from '@docket/engine';
import { Signer } from '@docket/ledger';
import { Metrics, type WebhookReading } from '../../platform/metrics';
import { DeliveryWorker, type DeliveryDependencies } from './delivery-worker';
import { WebhookSender } from './sender';

const POLL_INTERVAL_MS = 200;

/** Keeps one worker running for each webhook in force. */
@Injectable()
export class Dispatcher implements OnApplicationBootstrap, OnModuleDestroy {
  /** By workspace, then by registration. */
  private readonly workers = new Map<string, Map<string, DeliveryWorker>>();
  private readonly stopping = new AbortController();
  private readonly dependencies: DeliveryDependencies;
  private watching: Promise<void> | undefined;

  constructor(
    private readonly workspaces: Workspaces,
    settings: Settings,
    signer: Signer,
    log: Log,
    metrics: Metrics,
    store: ProgressStore,
    sender: WebhookSender,
  ) {
    this.dependencies = { settings, signer, log, metrics, store, sender };
    metrics.readWebhooks = () => this.all().map(readingOf);
  }

  onApplicationBootstrap(): void {
    this.watching = this.watch();
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await this.watching;
    await Promise.all(this.all().map((worker) => worker.stop()));
  }

  private async watch(): Promise<void> {
    const { signal } = this.stopping;
    const changed = this.workspaces.trackChanges();
    while (await sleep(POLL_INTERVAL_MS, true, { signal, ref: false }).catch(() => false)) {
      const workspaces = [...changed];
      changed.clear();
      // A failure here is the database's, which the ledger reports. The next poll tries again.
      await Promise.all(workspaces.map((each) => this.reconcile(each).catch(() => changed.add(each))));
    }
  }

  private async reconcile(workspace: Workspace): Promise<void> {
    const { ledger, name } = workspace;
    const workers = this.workers.get(name) ?? new Map<string, DeliveryWorker>();
    const uncommitted = [...ledger.unsettledState.webhooks.values()];
    const isUpToDate =
      uncommitted.length === workers.size &&
      uncommitted.every(({ registration }) => workers.has(registration));
    if (isUpToDate || ledger.fault) return;

    const inForce = await ledger.read(({ webhooks }) => [...webhooks.values()]);
    this.workers.set(name, workers);
    for (const webhook of inForce) {
      if (!workers.has(webhook.registration))
        workers.set(webhook.registration, new DeliveryWorker(this.dependencies, workspace, webhook));
    }
    for (const [registration, worker] of workers) {
      if (inForce.some((webhook) => webhook.registration === registration)) continue;
      await worker.stop();
      workers.delete(registration);
      await this.dependencies.store.forget(worker.webhook);
    }
  }

  private all(): DeliveryWorker[] {
    return [...this.workers.values()].flatMap((workers) => [...workers.values()]);
  }
}

function readingOf(worker: DeliveryWorker): WebhookReading {
  const { workspace, webhook, progress } = worker;
  return {
    labels: worker.labels(),
    webhook_lag_events: Math.max(
      0,
      workspace.ledger.size - (progress?.cursor.next ?? webhook.registeredAt + 1),
    ),
    webhook_consecutive_failures: progress?.failures ?? 0,
    webhook_last_failure_timestamp_seconds: (progress?.lastFailure?.atMs ?? 0) / 1000,
  };
}
