import type { ReportInput } from '@docket/contract';
import { Refusal } from '@docket/events';
import { jsonEqual } from '@docket/json';
import type { JobView } from '../../core/jobs/job-view';
import { Jobs } from '../../core/jobs/jobs';
import { recordForJob } from '../../core/jobs/record-for-job';
import type { RunningJob } from '../../core/jobs/running-job';
import { withoutNulls } from '../../core/reading/inputs';
import { toPosition } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';
import { IncidentRecord, noSuchIncident } from '../incidents/incident-view';
import { countReport } from './counting/count-report';
import { isRevisedSince, METHOD } from './counting/method';
import { Tally, type Figures } from './counting/tally';
import { DRAFT_PREFIX, MadeReports, type MadeReport } from './made-reports';
import { findSubject, type Pin } from './pin';

export function startReport(
  caller: Caller,
  { input }: { input: ReportInput },
  jobs: Jobs,
  made: MadeReports,
): Promise<JobView> {
  const { again, ...rest } = withoutNulls(input);
  if (again === undefined) return issue(jobs, caller, rest);
  if (Object.keys(rest).length > 0)
    throw new Refusal('BAD_INPUT', 'A report that is made again keeps its own period or incident.');
  return makeAgain(jobs, made, caller, again);
}

/** A report that is yet to be counted, under the checkpoint at which it was asked for. */
export interface PlannedReport {
  pin: Omit<Pin, 'span'>;
  readOnlyReason?: string;
}

type Progress = (done: number, total: number) => void;

async function issue(
  jobs: Jobs,
  caller: Caller,
  { incident: id, since, until }: { incident?: string; since?: string; until?: string },
): Promise<JobView> {
  const planned = await planReport(caller, { since, until });
  const { size } = planned.pin;
  const incident = id === undefined ? undefined : toPosition(id);
  if (id !== undefined) {
    if ((since ?? until) !== undefined)
      throw new Refusal('BAD_INPUT', 'A report is for a period or for an incident, which has its own scope.');
    if (incident === undefined) throw noSuchIncident(JSON.stringify(id));
    await IncidentRecord.load(caller.workspace, incident, size);
  }
  return jobs.start(caller, {
    kind: 'REPORT',
    asked: { id, since, until },
    size,
    run: async (job) =>
      resultFor(await issueReport(caller, { ...planned, pin: { incident, ...planned.pin } }, job)),
  });
}

export async function planReport(
  { workspace: { ledger } }: Caller,
  { since, until }: { since?: string; until?: string },
): Promise<PlannedReport> {
  const { note: checkpoint, size: signed, verifierKey } = await ledger.checkpoint();
  const asOf = await ledger.read((_, now) => now);
  // A damaged ledger may end, or cease to be readable, short of its checkpoint.
  const size = Math.min(signed, ledger.size);
  if (since !== undefined && since > asOf) throw new Refusal('BAD_INPUT', '"since" lies in the future.');
  if (until !== undefined && until <= (since ?? ''))
    throw new Refusal('BAD_INPUT', '"until" must lie after "since".');
  return { pin: { since, until, checkpoint, verifierKey, size, asOf }, readOnlyReason: ledger.fault?.reason };
}

/** Counts it and records it. A read-only ledger gives a draft. */
export async function issueReport(
  caller: Caller,
  { pin, readOnlyReason }: PlannedReport,
  job: RunningJob,
  progress?: Progress,
): Promise<MadeReport> {
  const data = { ...(await count(caller, pin, job, progress)), method: METHOD };
  await job.pace();
  const actor = caller.principal.id;
  if (readOnlyReason !== undefined)
    return { id: DRAFT_PREFIX + job.key.id, time: pin.asOf, actor, data, readOnlyReason };
  const position = await recordForJob(caller, job, { type: 'ReportIssued', data });
  const { time } = await caller.workspace.ledger.history.leafAt(position);
  return { id: String(position), time, actor, data };
}

/** A draft is found only in the result of its job. */
export function resultFor(made: MadeReport): { report: string; draft?: MadeReport } {
  return { report: made.id, draft: made.readOnlyReason === undefined ? undefined : made };
}

async function makeAgain(jobs: Jobs, made: MadeReports, caller: Caller, id: string): Promise<JobView> {
  const { data } = await made.require(caller, id);
  return jobs.start(caller, {
    kind: 'REPORT',
    asked: { again: id },
    size: data.size,
    run: async (job) => {
      const { figures } = await count(caller, data, job);
      const unequal = [...new Set([...Object.keys(data.figures), ...Object.keys(figures)])]
        .filter((key) => !jsonEqual(data.figures[key], figures[key]))
        .map((figure) => ({
          figure,
          issued: data.figures[figure]?.value ?? 0,
          now: figures[figure]?.value ?? 0,
        }));
      const isRevised = ({ figure }: { figure: string }): boolean => isRevisedSince(data.method, figure);
      return {
        report: id,
        sameMethod: data.method === METHOD,
        differences: unequal.filter((each) => !isRevised(each)),
        revised: unequal.filter((each) => isRevised(each) && Object.hasOwn(data.figures, each.figure)),
      };
    },
  });
}

async function count(
  caller: Caller,
  given: Omit<Pin, 'span'>,
  job: RunningJob,
  progress: Progress = (done, total) => job.progress(done, total),
): Promise<Pin & { figures: Figures }> {
  const subject = await findSubject(caller, given);
  const [pin, tally] = [{ ...given, span: subject.span }, new Tally()];
  await countReport(
    { workspace: caller.workspace, views: caller.workspace.views, pin, tally, pace: () => job.pace() },
    subject,
    progress,
  );
  return { ...pin, figures: tally.all() };
}
