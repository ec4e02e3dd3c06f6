import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  Injectable,
  type OnApplicationBootstrap,
  type OnApplicationShutdown,
  type OnModuleInit,
} from '@nestjs/common';
import { FAILURE_MEMORY_MS, Log, Settings, Workspaces, type Workspace } from '@docket/engine';
import { Copier, DisputeFile, WorkspaceStreams } from '@docket/ledger';
import { Metrics, type CopyReading } from '../metrics';
import { openKurrent, type Kurrent } from './open-kurrent';

const LOOK_INTERVAL_MS = 200;
/** Idle copies are looked at one after another, so that their number does not raise the cost. */
const LOOKS_PER_WAKING = 3;
/** The longest that a KurrentDB which does not answer can delay a start, and a stop. */
const START_PATIENCE_MS = 3000;
const STOP_PATIENCE_MS = 1000;

/** Keeps a copier running for each workspace, if KurrentDB is set. */
@Injectable()
export class KurrentCopies implements OnModuleInit, OnApplicationBootstrap, OnApplicationShutdown {
  private readonly copiers = new Map<Workspace, Copier>();
  private readonly running: Promise<void>[] = [];
  private readonly stopping = new AbortController();
  private kurrent: Kurrent | undefined;

  constructor(
    private readonly workspaces: Workspaces,
    private readonly settings: Settings,
    private readonly log: Log,
    private readonly metrics: Metrics,
  ) {}

  async onModuleInit(): Promise<void> {
    // Each idle copier listens for the stop.
    setMaxListeners(0, this.stopping.signal);
    this.kurrent = await openKurrent(this.settings);
  }

  /** Before the server listens, so that a ledger that is behind its copy approves nothing. */
  async onApplicationBootstrap(): Promise<void> {
    const { kurrent } = this;
    if (!kurrent) return;
    const { looked } = await this.startCopiers(kurrent).catch(async (error: unknown) => {
      await this.onApplicationShutdown();
      throw error;
    });
    this.running.push(this.watch(kurrent));
    await Promise.race([looked, sleep(START_PATIENCE_MS, undefined, { ref: false })]);
  }

  async onApplicationShutdown(): Promise<void> {
    const untilMs = performance.now() + STOP_PATIENCE_MS;
    const copiers = [...this.copiers.values()];
    while (copiers.some(({ isBehind }) => isBehind) && performance.now() < untilMs) await sleep(20);
    this.stopping.abort();
    this.kurrent?.connection.close();
    await Promise.all(this.running);
  }

  problemsOf(workspace: Workspace): string[] {
    const { failure, missingPosition } = this.copiers.get(workspace) ?? {};
    return [
      ...(failure === undefined ? [] : ['the copy in KurrentDB has stopped; see the log']),
      ...(missingPosition === undefined
        ? []
        : [`the copy in KurrentDB has lost position ${missingPosition}`]),
    ];
  }

  readings(): CopyReading[] {
    return [...this.copiers].map(([workspace, { copied, compared }]) => ({
      workspace: workspace.name,
      kurrentdb_lag_events: Math.max(0, workspace.ledger.size - copied),
      kurrentdb_uncompared_events: copied - compared,
      kurrentdb_failing: Number(this.problemsOf(workspace).length > 0),
    }));
  }

  private async watch(kurrent: Kurrent): Promise<void> {
    const { signal } = this.stopping;
    for (let looks = 0; await sleep(LOOK_INTERVAL_MS, true, { signal }).catch(() => false); looks++) {
      if (looks % LOOKS_PER_WAKING === 0)
        [...this.copiers.values()][(looks / LOOKS_PER_WAKING) % this.copiers.size]?.wake();
      await this.startCopiers(kurrent).catch((error: unknown) =>
        this.log.infrastructureFailure('a copy in KurrentDB cannot be begun', error),
      );
    }
  }

  /** `looked` resolves once each new one has had its first look at the copy. */
  private async startCopiers({ connection, prefix }: Kurrent): Promise<{ looked: Promise<unknown> }> {
    const firstLooks = [];
    for (const workspace of this.workspaces.all().filter((each) => !this.copiers.has(each))) {
      const { name, ledger } = workspace;
      const copier = new Copier(
        ledger,
        new WorkspaceStreams(connection, prefix, name),
        new DisputeFile(join(this.settings.dataFolder, 'kurrentdb', `${name}.dispute`)),
        this.reporterFor(name),
      );
      await copier.recallDispute();
      this.copiers.set(workspace, copier);
      firstLooks.push(
        new Promise<void>((looked) => this.running.push(copier.run(this.stopping.signal, looked))),
      );
    }
    return { looked: Promise.all(firstLooks) };
  }

  private reporterFor(workspace: string): (error: unknown) => void {
    let loggedAtMs = -Infinity;
    return (error) => {
      this.metrics.countFailure(workspace, 'kurrentdb');
      if (performance.now() - loggedAtMs < FAILURE_MEMORY_MS) return;
      loggedAtMs = performance.now();
      this.log.infrastructureFailure('the copy in KurrentDB has stopped', error, { workspace });
    };
  }
}
