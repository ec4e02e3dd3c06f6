import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { JobStore, UNFINISHED, type JobKey, type JobRow } from '@docket/views';
import pLimit, { type Limit } from 'p-limit';
import { Log } from '../config/log';
import { Refusals } from '../config/refusals';
import { Settings } from '../config/settings';
import { Workspaces } from '../workspaces/workspaces';
import { ending } from './job-view';
import { JobStopped, RunningJob } from './running-job';

const JOBS_AT_ONCE = 2;
const HEARTBEAT_MS = 250;
/** A job whose server has said nothing for this long has died with it. */
const SILENCE_MS = 30_000;
const KEPT_MS = 24 * 3600 * 1000;
const TIDY_EVERY_MS = 600_000;
const SERVER_STOPPED = {
  code: 'UNAVAILABLE',
  message: 'The server that ran this job stopped. Start it again.',
};

export type JobWork = (job: RunningJob) => Promise<unknown>;

/** Runs the jobs that were started on this server, and keeps their rows up to date. */
@Injectable()
export class JobRunner implements OnModuleInit, OnModuleDestroy {
  readonly store: JobStore;
  private readonly running = new Map<RunningJob, Promise<void>>();
  private readonly slotsByWorkspace = new Map<string, Limit>();
  private tidying: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(
    private readonly workspaces: Workspaces,
    private readonly settings: Settings,
    private readonly refusals: Refusals,
    private readonly log: Log,
  ) {
    this.store = new JobStore(workspaces.views);
  }

  async onModuleInit(): Promise<void> {
    // SQLite has one server, so whatever is unfinished was cut short.
    if (!this.workspaces.views.isPostgres) await this.failAbandoned(Number.MAX_SAFE_INTEGER);
    this.tidying = setInterval(() => void this.tidyAll().catch(this.logFailure), TIDY_EVERY_MS).unref();
  }

  async onModuleDestroy(): Promise<void> {
    this.isClosed = true;
    clearInterval(this.tidying);
    for (const job of this.running.keys()) job.isStopped = true;
    await Promise.all(this.running.values());
  }

  run(key: JobKey, work: JobWork): void {
    const job = new RunningJob(
      key,
      this.store,
      this.workspaces.pacer.begin(),
      this.settings.limits.jobFileBytes,
    );
    job.isStopped = this.isClosed;
    const slots = this.slotsByWorkspace.get(key.workspace) ?? pLimit(JOBS_AT_ONCE);
    this.slotsByWorkspace.set(key.workspace, slots);
    const heartbeat = setInterval(() => void this.report(job).catch(() => undefined), HEARTBEAT_MS);
    const finished = slots(() => this.carryOut(job, work))
      .catch(this.logFailure)
      .finally(() => {
        clearInterval(heartbeat);
        this.running.delete(job);
      });
    this.running.set(job, finished);
  }

  /** At once if it runs here. Another server finds out from the row, at its next heartbeat. */
  stop({ workspace, id }: JobKey): void {
    for (const job of this.running.keys())
      job.isStopped ||= job.key.workspace === workspace && job.key.id === id;
  }

  isCommitted({ workspace, id }: JobKey): boolean {
    return [...this.running.keys()].some(
      ({ key, isCommitted }) => isCommitted && key.workspace === workspace && key.id === id,
    );
  }

  /** Ends an unfinished job without a result. */
  async end(key: JobKey, change: Partial<JobRow>): Promise<void> {
    if (!(await this.store.updateUnfinished(key, change))) return;
    this.stop(key);
    await this.store.removeParts(key);
  }

  failAbandoned(silentSinceMs: number = this.settings.nowMs() - SILENCE_MS): Promise<void> {
    return this.store.endSilent(
      silentSinceMs,
      ending('FAILED', this.settings.nowMs(), { error: SERVER_STOPPED }),
    );
  }

  /** Removes the finished jobs that are too old or too many, and gives the rest, newest first. */
  async tidy(workspace: string): Promise<JobRow[]> {
    await this.failAbandoned();
    const all = await this.store.list(workspace);
    // One from a clock that ran ahead would otherwise keep its file until that date.
    const isOld = (row: JobRow): boolean => Math.abs(this.settings.nowMs() - row.updated_ms) > KEPT_MS;
    const expired = all
      .filter(({ status }) => !UNFINISHED.includes(status))
      .filter((row, index) => index >= this.settings.limits.keptJobs || isOld(row));
    for (const { id } of expired) await this.store.remove({ workspace, id });
    return all.filter((row) => !expired.includes(row));
  }

  private async tidyAll(): Promise<void> {
    for (const workspace of await this.store.workspaceNames()) await this.tidy(workspace);
  }

  private async carryOut(job: RunningJob, work: JobWork): Promise<void> {
    try {
      await this.report(job, { status: 'RUNNING' });
      if (job.isStopped) throw new JobStopped();
      const result = await work(job);
      job.done = job.total ?? job.done;
      const done = ending('DONE', this.settings.nowMs(), { result, file: job.file, lasting: job.lasting });
      // Another server may have taken a cancellation that came too late.
      await (job.isCommitted
        ? this.store.overwrite(job.key, { ...done, done: job.done, total: job.total })
        : this.report(job, done));
    } catch (failure) {
      // The row of a job that was cancelled or purged already says so, and stays as it is.
      const { code, message } = failure instanceof JobStopped ? SERVER_STOPPED : this.refusals.of(failure);
      await this.end(job.key, ending('FAILED', this.settings.nowMs(), { error: { code, message } }));
    }
  }

  private async report(job: RunningJob, change: Partial<JobRow> = {}): Promise<void> {
    const progress = { done: job.done, total: job.total, updated_ms: this.settings.nowMs() };
    if (!(await this.store.updateUnfinished(job.key, { ...progress, ...change }))) job.isStopped = true;
  }

  private readonly logFailure = (error: unknown): void =>
    this.log.infrastructureFailure('the jobs could not be kept', error);
}
