import { randomBytes } from 'node:crypto';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Refusal } from '@docket/events';
import { canonicalJson } from '@docket/json';
import { hasRole } from '@docket/kernel';
import { UNFINISHED, type JobKey, type JobRow } from '@docket/views';
import { Settings } from '../config/settings';
import type { Caller } from '../workspaces/caller';
import { Workspaces, type Workspace } from '../workspaces/workspaces';
import { headerKey } from '../writing/retries';
import { JobRunner, type JobWork } from './job-runner';
import { ending, jobView, outcomeOf, type JobView } from './job-view';

const ID = /^[\w-]{24}$/;
const QUEUED = { status: 'QUEUED', done: 0, total: null, outcome: null } as const;
const ERASED = { code: 'CONFLICT', message: 'An erasure has purged this job. Start it again.' };
/** These take turns at the ledger, so one that is unfinished holds nothing that another has erased. */
const ERASING: readonly string[] = ['ERASURE', 'RETENTION'];

export interface JobRequest {
  kind: JobView['kind'];
  /** The arguments, which tell a retry from another request. */
  asked: object;
  /** The size of the ledger that it is pinned to. */
  size: number;
  /** What it gives, as JSON, is the job's result. */
  run: JobWork;
}

/** The jobs of all servers. */
@Injectable()
export class Jobs implements OnModuleInit {
  constructor(
    private readonly runner: JobRunner,
    private readonly settings: Settings,
    private readonly workspaces: Workspaces,
  ) {}

  onModuleInit(): void {
    this.workspaces.onErasure((workspace) => this.purge(workspace));
  }

  /** What an earlier try, with the same Idempotency-Key and arguments, was told. */
  async startedEarlier(
    caller: Caller,
    request: Pick<JobRequest, 'kind' | 'asked'>,
  ): Promise<JobView | undefined> {
    const id = this.retryableId(caller, request);
    const row = (await this.runner.tidy(caller.workspace.name)).find((each) => each.id === id);
    return row && jobView({ ...row, ...QUEUED });
  }

  async start(caller: Caller, request: JobRequest): Promise<JobView> {
    const earlier = await this.startedEarlier(caller, request);
    if (earlier) return earlier;

    const { store } = this.runner;
    const { kind, size, run } = request;
    const id = this.retryableId(caller, request) ?? randomBytes(18).toString('base64url');
    const key = { workspace: caller.workspace.name, id };
    const nowMs = this.settings.nowMs();
    const row: JobRow = {
      ...key,
      kind,
      owner: caller.principal.id,
      size,
      ...QUEUED,
      started_ms: nowMs,
      updated_ms: nowMs,
    };
    if (!(await store.add(row))) return jobView(row);
    // Counted after adding, so that no race between requests or servers gets past the limit.
    const { unfinishedJobs } = this.settings.limits;
    if (
      (await store.list(key.workspace)).filter(({ status }) => UNFINISHED.includes(status)).length >
      unfinishedJobs
    ) {
      await store.remove(key);
      throw new Refusal(
        'RATE_LIMITED',
        `The workspace is at its limit of ${unfinishedJobs} unfinished jobs. Wait for one, or cancel one.`,
      );
    }
    this.runner.run(key, run);
    return jobView(row);
  }

  async find({ workspace }: Caller, id: string): Promise<JobView | undefined> {
    if (!ID.test(id)) return undefined;
    await this.runner.failAbandoned();
    const row = await this.runner.store.find({ workspace: workspace.name, id });
    return row && jobView(row);
  }

  async require(caller: Caller, id: string): Promise<JobView> {
    const job = await this.find(caller, id);
    if (!job)
      throw new Refusal('NOT_FOUND', `There is no job ${JSON.stringify(id)}. A job is kept for a day.`);
    return job;
  }

  async list({ workspace }: Caller): Promise<JobView[]> {
    return (await this.runner.tidy(workspace.name)).map(jobView);
  }

  /** A job that has already ended stays as it is, and so does an erasure that has taken effect. */
  async cancel(caller: Caller, id: string): Promise<JobView> {
    const { startedBy } = await this.require(caller, id);
    if (startedBy !== caller.principal.id && !hasRole(caller.principal, 'ADMIN'))
      throw new Refusal('FORBIDDEN', `Only ${startedBy}, who started this job, or an ADMIN may cancel it.`);
    const key = { workspace: caller.workspace.name, id };
    if (!this.runner.isCommitted(key)) await this.runner.end(key, ending('CANCELLED', this.settings.nowMs()));
    return this.require(caller, id);
  }

  private retryableId(
    caller: Caller,
    { kind, asked }: Pick<JobRequest, 'kind' | 'asked'>,
  ): string | undefined {
    const retryId = caller.retryId && caller.retryId + canonicalJson([kind, asked]);
    return headerKey({ ...caller, retryId });
  }

  /** For an erasure: stops the workspace's jobs on every server, and deletes all results and files. */
  private async purge({ name: workspace, ledger }: Workspace): Promise<void> {
    const { store } = this.runner;
    for (const row of await store.list(workspace)) {
      if (ERASING.includes(row.kind) && UNFINISHED.includes(row.status)) continue;
      const [key, { lasting }] = [{ workspace, id: row.id }, outcomeOf(row)];
      // Through a read, since the state may not have been loaded again yet.
      if (lasting && lasting.erasure >= (await ledger.read(() => ledger.lastErasure))) continue;
      this.runner.stop(key);
      await store.overwrite(
        key,
        lasting
          ? ending('DONE', row.updated_ms, { result: lasting.result, lasting })
          : ending('FAILED', this.settings.nowMs(), { error: ERASED }),
      );
    }
  }

  /** Fails rather than ending early, should the file be purged meanwhile. */
  async *readFile(key: JobKey, bytes: number): AsyncGenerator<Buffer> {
    for (let ordinal = 0, read = 0; read < bytes; ordinal++) {
      const part = await this.runner.store.readPart(key, ordinal);
      if (!part) throw new Refusal('NOT_FOUND', "The job's file is gone. Start the job again.");
      read += part.length;
      yield part;
    }
  }
}
