import type { Retention, RetentionSweep } from '@docket/contract';
import { decodeEvent, Refusal, SERVER_ACTOR, type ErasedEntry } from '@docket/events';
import {
  Calendar,
  inUseIn,
  legalHolds,
  refuseUnderWorkspaceHold,
  RetentionSurvey,
  type InUse,
  type WorkspaceState,
} from '@docket/kernel';
import type { Batch, Rewrite, WorkspaceLedger } from '@docket/ledger';
import { withTightHeap } from '../../core/admission/heap';
import type { JobView } from '../../core/jobs/job-view';
import type { Jobs } from '../../core/jobs/jobs';
import { JobStopped, type RunningJob } from '../../core/jobs/running-job';
import { withoutNulls } from '../../core/reading/inputs';
import { currentPrincipal, type Caller } from '../../core/workspaces/caller';
import { readOnlyRefusal, type Workspace } from '../../core/workspaces/workspaces';
import { ErasurePace } from './erasure-pace';
import { Holds } from './holds';

export const DAY_MS = 24 * 60 * 60 * 1000;
/** The longest that six months can be. */
const SIX_MONTHS_DAYS = 184;
/** The shares of a job's progress that go to finding what can be dropped, folding without it, and purging its copies. */
const [SURVEY_SHARE, FOLD_SHARE, PURGE_SHARE] = [0.25, 0.4, 0.3];

export interface SweepRequest {
  /** Without one, it is the server's own daily sweep. */
  caller?: Caller;
  dryRun?: boolean;
  days?: number;
  /** The date that the period is counted back from, if not today's. */
  asOf?: string;
  job?: RunningJob;
}

interface Terms {
  days: number;
  olderThan: string;
}

export interface RetentionArgs {
  dryRun?: boolean | null;
  days?: number | null;
}

export function retentionView(state: WorkspaceState): Retention | null {
  const { retention } = state;
  if (!retention) return null;
  const holds = legalHolds(state).map(({ incident }) => String(incident));
  return { ...retention, holds, warning: warningFor(retention.days) };
}

export function applyRetention(caller: Caller, args: RetentionArgs): Promise<RetentionSweep> {
  return sweep(caller.workspace, requestOf(caller, args));
}

export async function startRetention(caller: Caller, args: RetentionArgs, jobs: Jobs): Promise<JobView> {
  const { workspace } = caller;
  const asked = { kind: 'RETENTION', asked: args } as const;
  const earlier = await jobs.startedEarlier(caller, asked);
  if (earlier) return earlier;
  // The token was good when the job was asked for, and the work may outlast it.
  const request = requestOf({ ...caller, hasExpired: undefined }, args);
  await readTerms(workspace, request);
  return jobs.start(caller, {
    ...asked,
    size: caller.size,
    run: (job) => sweep(workspace, { ...request, job }),
  });
}

/** Drops the content that is older than the retention period, that the state does not depend on, and that no hold covers. */
export async function sweep(workspace: Workspace, request: SweepRequest): Promise<RetentionSweep> {
  const terms = await readTerms(workspace, request);
  const result = await withTightHeap(() => new Sweep(workspace, request, terms).run());
  if (request.job && !request.dryRun) request.job.lasting = { result, erasure: workspace.ledger.lastErasure };
  return result;
}

class Sweep {
  private readonly ledger: WorkspaceLedger;
  private readonly pace: ErasurePace;
  private readonly counts = new Map<string, number>();
  /** These are known once no other erasure can come first. */
  private holds!: Holds;
  private positions: number[] = [];
  private next = 0;

  constructor(
    workspace: Workspace,
    private readonly request: SweepRequest,
    private readonly terms: Terms & { inUse: InUse },
  ) {
    this.ledger = workspace.ledger;
    this.pace = new ErasurePace(workspace, request.job);
  }

  async run(): Promise<RetentionSweep> {
    const { ledger, request, terms, survey, rewrite } = this;
    const pace = (done: number, mayRest: boolean): Promise<void> =>
      this.pace.at(SURVEY_SHARE + (FOLD_SHARE * done) / ledger.size, mayRest);
    const events = await (request.dryRun
      ? this.rehearse(pace)
      : ledger.eraser.drop({
          survey,
          rewrite,
          pace,
          purgeProgress: (share) => this.pace.report(SURVEY_SHARE + FOLD_SHARE + PURGE_SHARE * share),
          record: (batch, parts) => this.record(batch, parts),
        }));
    // One that someone asks for also makes up for an earlier one that could not.
    const spaceWarning = !request.dryRun && (events > 0 || request.caller) ? await this.shrink() : undefined;
    const types = [...this.counts].map(([type, count]) => ({ type, events: count }));
    return {
      events,
      olderThan: terms.olderThan,
      types,
      held: this.holds.content,
      warning: warningFor(terms.days),
      spaceWarning,
    };
  }

  /** The content is gone either way, so a failure is only told. */
  private async shrink(): Promise<string | undefined> {
    try {
      await this.ledger.eraser.shrink(() => this.pace.at(1));
      return undefined;
    } catch (error) {
      if (error instanceof JobStopped) throw error;
      const { message, code, syscall } = error as NodeJS.ErrnoException;
      // The system's message names the server's folder.
      return `The ledger's file could not be made smaller: ${syscall ? code : message}. Sweep again to free the space.`;
    }
  }

  private async rehearse(pace: (done: number, mayRest: boolean) => Promise<void>): Promise<number> {
    const { history, eraser } = this.ledger;
    return (await history.consistently(this.survey)) === 0 ? 0 : eraser.rehearse(this.rewrite, { pace });
  }

  private readonly survey = async (): Promise<number> => {
    const old = await this.findOld();
    const holds = (this.holds = await Holds.survey(this.ledger, () => this.pace.at(SURVEY_SHARE)));
    this.positions = old.filter((position) => {
      const incident = holds.incidentOf(position);
      if (incident !== undefined) holds.count(incident);
      return incident === undefined;
    });
    return this.positions.length;
  };

  private async findOld(): Promise<number[]> {
    const { history } = this.ledger;
    const size = await history.sizeBeforeDate(this.terms.olderThan, this.ledger.size);
    const surveyed = new RetentionSurvey(this.terms.inUse);
    for await (const page of history.scan(0, size)) {
      for (const stored of page) surveyed.feed(decodeEvent(stored));
      await this.pace.at((SURVEY_SHARE * (page.at(-1)?.position ?? 0)) / size);
    }
    return surveyed.finish();
  }

  private readonly rewrite: Rewrite = (event) => {
    this.holds.follow(event);
    const { position, type, erased } = event;
    if (position !== this.positions[this.next]) return undefined;
    this.next++;
    // An erasure may come between a dry run's survey and its fold.
    if (erased === 'dropped') return undefined;
    this.counts.set(type, (this.counts.get(type) ?? 0) + 1);
    return null;
  };

  private record(batch: Batch, parts: ErasedEntry[][]): void {
    const { request, holds } = this;
    const { days, olderThan, inUse } = this.terms;
    // Of the whole sweep, since the state that each commit leaves is that of the last.
    const last = this.positions.at(-1) ?? 0;
    if (
      termsOf(batch.state, batch.time, request).days !== days ||
      [...batch.state.incidents].some(([id, { isOpen }]) => isOpen && id <= last && !inUse.incidents.has(id))
    )
      throw new Refusal('CONFLICT', 'The retention period or an old incident changed meanwhile. Try again.');
    holds.check(batch.state, { erased: parts.flat() });
    const actor = request.caller ? currentPrincipal(batch.state, request.caller).id : SERVER_ACTOR;
    request.job?.commit();
    for (const erased of parts) batch.record(actor, { type: 'ContentErased', data: { erased, olderThan } });
  }
}

function requestOf(caller: Caller, args: RetentionArgs): SweepRequest {
  const { dryRun, days } = withoutNulls(args);
  if (days !== undefined && !dryRun)
    throw new Refusal('BAD_INPUT', 'days: only a dry run takes it. Set the period with setRetention.');
  if (days !== undefined && days < 1) throw new Refusal('BAD_INPUT', 'days: must be 1 or more.');
  return { caller, dryRun, days };
}

async function readTerms(workspace: Workspace, request: SweepRequest): Promise<Terms & { inUse: InUse }> {
  const { ledger } = workspace;
  const readOnly = readOnlyRefusal(workspace);
  if (readOnly) throw readOnly;
  // The ledger's time lies in the future then, so content would go too early.
  const { problem } = ledger.clock;
  if (problem !== undefined) throw new Refusal('UNAVAILABLE', `Retention must wait: ${problem}.`);
  return ledger.read((state, now) => ({ ...termsOf(state, now, request), inUse: inUseIn(state) }));
}

function termsOf(state: WorkspaceState, now: string, request: SweepRequest): Terms {
  const days = request.days ?? state.retention?.days;
  if (days === undefined) throw new Refusal('CONFLICT', 'Retention is off. Set a period first.');
  refuseUnderWorkspaceHold(state);
  const asOf = request.asOf ?? Calendar.of(state).dateOf(now);
  return {
    days,
    olderThan: new Date(Math.max(0, Date.parse(asOf) - days * DAY_MS)).toISOString(),
  };
}

function warningFor(days: number): string | undefined {
  if (days >= SIX_MONTHS_DAYS) return undefined;
  return (
    `A period of ${days} ${days === 1 ? 'day' : 'days'} can be under six months, the least that Articles 19 and 26 ` +
    "of the EU AI Act set for a high-risk system's logs."
  );
}
