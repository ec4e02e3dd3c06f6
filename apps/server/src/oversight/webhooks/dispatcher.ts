import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Log, ProgressStore, Settings, Workspaces, type Workspace } from '@docket/engine';
import { Signer } from '@docket/ledger';
import { Metrics, type WebhookReading } from '../../platform/metrics';
import { Courier, type Depot } from './courier';
import { WebhookSender } from './sender';

const LOOK_INTERVAL_MS = 200;

/** Keeps one courier running for each webhook in force. */
@Injectable()
export class Dispatcher implements OnApplicationBootstrap, OnModuleDestroy {
  /** By workspace, then by registration. */
  private readonly couriers = new Map<string, Map<string, Courier>>();
  private readonly stopping = new AbortController();
  private readonly depot: Depot;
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
    this.depot = { settings, signer, log, metrics, store, sender };
    metrics.readWebhooks = () => this.all().map(readingOf);
  }

  onApplicationBootstrap(): void {
    this.watching = this.watch();
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await this.watching;
    await Promise.all(this.all().map((courier) => courier.stop()));
  }

  private async watch(): Promise<void> {
    const { signal } = this.stopping;
    // A failure here is the database's, which the ledger reports. The next look tries again.
    const ignore = (): void => undefined;
    while (await sleep(LOOK_INTERVAL_MS, true, { signal, ref: false }).catch(() => false)) {
      await Promise.all(this.workspaces.all().map((workspace) => this.staff(workspace).catch(ignore)));
    }
  }

  private async staff(workspace: Workspace): Promise<void> {
    const { ledger, name } = workspace;
    const couriers = this.couriers.get(name) ?? new Map<string, Courier>();
    const likely = [...ledger.unsettledState.webhooks.values()];
    const isStaffed =
      likely.length === couriers.size && likely.every(({ registration }) => couriers.has(registration));
    if (isStaffed || ledger.fault) return;

    const inForce = await ledger.read(({ webhooks }) => [...webhooks.values()]);
    this.couriers.set(name, couriers);
    for (const webhook of inForce) {
      if (!couriers.has(webhook.registration))
        couriers.set(webhook.registration, new Courier(this.depot, workspace, webhook));
    }
    for (const [registration, courier] of couriers) {
      if (inForce.some((webhook) => webhook.registration === registration)) continue;
      await courier.stop();
      couriers.delete(registration);
      await this.depot.store.forget(courier.webhook);
    }
  }

  private all(): Courier[] {
    return [...this.couriers.values()].flatMap((couriers) => [...couriers.values()]);
  }
}

function readingOf(courier: Courier): WebhookReading {
  const { workspace, webhook, progress } = courier;
  return {
    labels: courier.labels(),
    webhook_lag_events: Math.max(
      0,
      workspace.ledger.size - (progress?.cursor.next ?? webhook.registeredAt + 1),
    ),
    webhook_consecutive_failures: progress?.failures ?? 0,
    webhook_last_failure_timestamp_seconds: (progress?.lastFailure?.atMs ?? 0) / 1000,
  };
}
