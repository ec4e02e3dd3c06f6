import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { holdsOnWorkspace } from '@docket/kernel';
import { DataFolder } from '../../core/config/data-folder';
import { Log } from '../../core/config/log';
import { Settings } from '../../core/config/settings';
import { Workspaces, type Workspace } from '../../core/workspaces/workspaces';
import { destroyRequestedTexts } from './requested-texts';
import { DAY_MS, sweep } from './retention';
import { SettledDate } from './settled-date';

const TICK_MS = 500;
const PURGE_RETRY_MS = 5000;
const SWEEP_RETRY_MS = 60 * 60 * 1000;
/** How long a start waits for an unfinished erasure. A longer one goes on while the server serves. */
const START_WAIT_MS = 30_000;

/** Says whether the workspace must be visited again, even if it does not change. */
type Visit = (workspace: Workspace) => Promise<boolean>;

/** Finishes and follows erasures, and runs retention once a day. */
@Injectable()
export class ErasureUpkeep implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly stopping = new AbortController();
  private readonly nextSweepMs = new Map<string, number>();
  private readonly settledDate: SettledDate;

  constructor(
    private readonly workspaces: Workspaces,
    private readonly settings: Settings,
    private readonly log: Log,
    folder: DataFolder,
  ) {
    this.settledDate = new SettledDate(folder.clockReadingsPath);
  }

  async onApplicationBootstrap(): Promise<void> {
    const toPurge = this.workspaces.trackChanges();
    const purged = this.visitAll(toPurge, (workspace) => this.purge(workspace, 0));
    await Promise.race([purged, sleep(START_WAIT_MS, undefined, { ref: false })]);
    void purged.then(() => this.repeat(toPurge, (workspace) => this.purge(workspace, PURGE_RETRY_MS)));
    void this.repeat(this.workspaces.trackChanges(), async (workspace) => {
      await this.sweepIfDue(workspace);
      return Boolean(workspace.ledger.unsettledState.retention);
    });
  }

  /** Work under way ends when its ledger closes. */
  onModuleDestroy(): void {
    this.stopping.abort();
  }

  private async repeat(workspaces: Set<Workspace>, visit: Visit): Promise<void> {
    while (await this.rest(TICK_MS)) await this.visitAll(workspaces, visit);
  }

  private async visitAll(workspaces: Set<Workspace>, visit: Visit): Promise<void> {
    for (const workspace of [...workspaces]) {
      workspaces.delete(workspace);
      if (!this.stopping.signal.aborted && (await visit(workspace))) workspaces.add(workspace);
    }
  }

  private async purge(workspace: Workspace, restOnFailureMs: number): Promise<boolean> {
    try {
      await workspace.ledger.eraser.keepUp();
      await destroyRequestedTexts(workspace);
      return false;
    } catch (error) {
      this.report(workspace, 'purge after an erasure', error);
      return this.rest(restOnFailureMs);
    }
  }

  /** A day's grace after the period is set leaves time to mend a slip, since nothing brings content back. */
  private async sweepIfDue(workspace: Workspace): Promise<void> {
    const { name, ledger } = workspace;
    const { retention } = ledger.unsettledState;
    const nowMs = this.settings.nowMs();
    if (!retention || nowMs < Date.parse(ledger.calendar.dateOf(retention.setAt)) + DAY_MS) return;
    const waitMs = (this.nextSweepMs.get(name) ?? 0) - nowMs;
    // A longer wait than any that is ever set means that the clock has come back.
    if (waitMs > 0 && waitMs <= DAY_MS) return;
    if (ledger.fault || ledger.clock.problem || holdsOnWorkspace(ledger.unsettledState).length > 0) return;
    try {
      const { events, spaceWarning } = await sweep(workspace, {
        asOf: await this.settledDate.of(ledger, nowMs),
      });
      this.nextSweepMs.set(name, nowMs + DAY_MS);
      if (events > 0) this.log.write('info', 'retention dropped content', { workspace: name, events });
      if (spaceWarning) this.log.write('warn', spaceWarning, { workspace: name });
    } catch (error) {
      this.nextSweepMs.set(name, nowMs + SWEEP_RETRY_MS);
      this.report(workspace, 'retention', error);
    }
  }

  private report({ name, failedAtMs }: Workspace, task: string, error: unknown): void {
    if (this.stopping.signal.aborted) return;
    failedAtMs.set(task, performance.now());
    this.log.infrastructureFailure(`the ledger's ${task} failed`, error, { workspace: name });
  }

  private rest(ms: number): Promise<boolean> {
    return sleep(ms, true, { signal: this.stopping.signal }).catch(() => false);
  }
}
