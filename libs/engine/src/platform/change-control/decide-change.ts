// Approving and rejecting. The last approval and the steps that it releases are one commit.
import { findEvent, Refusal, type LedgerEvent, type Payload } from '@docket/events';
import { authorize, decide, type WorkspaceState } from '@docket/kernel';
import type { Batch, Steps } from '@docket/ledger';
import { destroyRequestedTexts } from '../../compliance/erasure/requested-texts';
import type { CommandTable } from '../../core/bus/command-table';
import type { JobWork } from '../../core/jobs/job-runner';
import type { JobView } from '../../core/jobs/job-view';
import type { Jobs } from '../../core/jobs/jobs';
import type { RunningJob } from '../../core/jobs/running-job';
import { toPosition } from '../../core/reading/paging';
import { explainRefusal } from '../../core/sentences/conflicts';
import { currentPrincipal, type Caller } from '../../core/workspaces/caller';
import { record } from '../../core/writing/record-input';
import { checkSameInput, headerKey, submitAs, withRequestKey } from '../../core/writing/retries';
import { loadRequest, type RequestView } from './request-view';
import { authorOf, prepareFreshnessCheck, stepsOf, type FreshnessCheck } from './staleness';
import { STEPLESS } from './stepless';

type Request = LedgerEvent<'ChangeRequested'>;
type Approval = Payload<'ChangeApproved'>;

interface Verdict {
  id: string;
  reason: string;
}

interface Approved {
  /** The approval as it was recorded, unless a job is still to record it. */
  input?: LedgerEvent;
  job?: JobView;
}

/** With `jobs`, the approver does not wait for long work. */
interface Approving {
  commands: CommandTable;
  jobs?: Jobs;
}

export async function approveChange(
  caller: Caller,
  { id, reason, wait }: Verdict & { wait?: boolean | null },
  commands: CommandTable,
  jobs: Jobs,
): Promise<RequestView> {
  const position = positionOf(id);
  const approval: Approval = { type: 'ChangeApproved', data: { request: position }, content: { reason } };
  const approving = { commands, jobs: wait === false ? jobs : undefined };
  const { input, job } = await approve(caller, approval, approving).catch((error: unknown) =>
    explain(caller, position, error),
  );
  return { ...((await loadRequest(caller, position, commands, input)) as RequestView), job };
}

export async function rejectChange(
  caller: Caller,
  { id, reason }: Verdict,
  commands: CommandTable,
): Promise<RequestView> {
  const request = positionOf(id);
  const [input] = await record(caller, {
    type: 'ChangeRejected',
    data: { request },
    content: { reason },
  }).catch((error: unknown) => explain(caller, request, error));
  // The rejection stands whatever comes of this, and the server keeps trying.
  await destroyRequestedTexts(caller.workspace).catch(() => undefined);
  return (await loadRequest(caller, request, commands, input)) as RequestView;
}

async function approve(caller: Caller, approval: Approval, { commands, jobs }: Approving): Promise<Approved> {
  const requestKey = headerKey(caller);
  const recordApproval = (batch: Batch, content = approval.content): LedgerEvent[] =>
    batch.record(caller.principal.id, withRequestKey({ ...approval, content }, requestKey));

  const looked = await submitAs(caller, {
    requestKey,
    run: (batch, earlier) =>
      earlier
        ? { first: checkSameInput(batch, earlier, approval) }
        : { isLast: isLastApproval(batch, caller, approval), request: requestIn(batch.state, approval) },
  });
  if (looked.first) return { input: looked.first, job: await jobOfRetry(caller, approval, jobs) };
  const { request, isLast } = looked;
  const { command } = request.data;
  const checkFreshness = await prepareFreshnessCheck(caller, request, commands);
  const [author, stepless] = [authorOf(caller, request), STEPLESS[command]];
  const services = commands.get(command)?.services ?? [];
  const kept = { ...(request.content.arguments as object), reason: request.content.reason };
  const kind = jobs && stepless?.jobKind;
  const carryOut = async (work: (job?: RunningJob) => unknown): Promise<JobView | undefined> => {
    if (!kind) return void (await work());
    const run: JobWork = (job) =>
      Promise.resolve(work(job)).catch((error: unknown) => explain(caller, request.position, error));
    return jobs.start(caller, { kind, asked: approval, size: caller.size, run });
  };

  if (isLast && stepless?.withApproval) {
    // The token was good when a job was asked for, and the work may outlast it.
    const approver = kind ? { ...caller, hasExpired: undefined } : caller;
    let recorded: LedgerEvent[] = [];
    const accept: Caller['accept'] = (batch, clean = (text): string => text) => {
      if (!isLastApproval(batch, approver, approval)) throw overtaken(request);
      Array.from(checkFreshness(batch.state, batch.time));
      recorded = recordApproval(batch, { reason: clean(approval.content.reason) });
    };
    const accepting = { ...author, change: request.position, accept };
    const job = await carryOut((job) => stepless.withApproval?.({ ...accepting, job }, kept, ...services));
    return { input: recorded[0], job };
  }

  const { input, isAccepted } = await submitAs(caller, {
    requestKey,
    isLong: true,
    *run(batch, earlier) {
      if (earlier) return { input: checkSameInput(batch, earlier, approval), isAccepted: false };
      if (isLastApproval(batch, caller, approval) && stepless?.withApproval) throw overtaken(request);
      return yield* recordWithSteps(batch, request, checkFreshness, recordApproval);
    },
  });
  if (!isAccepted) return { input };
  return {
    input,
    job: await carryOut((job) => stepless?.afterApproval?.({ ...author, job }, kept, ...services)),
  };
}

async function jobOfRetry(caller: Caller, approval: Approval, jobs?: Jobs): Promise<JobView | undefined> {
  for (const kind of Object.values(STEPLESS).flatMap((each) => each?.jobKind ?? [])) {
    const job = await jobs?.startedEarlier(caller, { kind, asked: approval });
    if (job) return job;
  }
  return undefined;
}

function* recordWithSteps(
  batch: Batch,
  request: Request,
  checkFreshness: FreshnessCheck,
  recordApproval: (batch: Batch) => LedgerEvent[],
): Steps<{ input: LedgerEvent; isAccepted: boolean }> {
  yield* checkFreshness(batch.state, batch.time);
  const events = recordApproval(batch);
  const isAccepted = findEvent(events, 'ChangeAccepted') !== undefined;
  for (const step of isAccepted ? stepsOf(request) : []) {
    batch.record(request.actor, { ...step, data: { ...step.data, change: request.position } } as typeof step);
    yield;
  }
  return { input: events[0] as LedgerEvent, isAccepted };
}

/** Refuses as recording it would. */
function isLastApproval({ state, time }: Batch, caller: Caller, approval: Approval): boolean {
  const actor = currentPrincipal(state, caller).id;
  authorize(state, actor, approval.type);
  return decide(state, { position: state.size, time, actor, ...approval }).length > 0;
}

function requestIn({ changes }: WorkspaceState, { data }: Approval): Request {
  return changes.get(data.request)?.request as Request;
}

function overtaken({ position }: Request): Refusal {
  return new Refusal('CONFLICT', `The approvals of change ${position} have just changed. Approve it again.`);
}

function positionOf(id: string): number {
  const position = toPosition(id);
  if (position === undefined) throw new Refusal('NOT_FOUND', `No change ${JSON.stringify(id)} is waiting.`);
  return position;
}

/** The kernel forgets a request once it is decided, and a colleague may have been quicker. */
async function explain(caller: Caller, position: number, error: unknown): Promise<never> {
  const { history, size, unsettledState } = caller.workspace.ledger;
  const isGone = error instanceof Refusal && position < size && !unsettledState.changes.has(position);
  const events =
    isGone && error.code === 'NOT_FOUND' ? (await history.eventsOf([position], size)).get(position) : [];
  const last = events?.[0]?.type === 'ChangeRequested' ? events.at(-1) : undefined;
  const decided =
    last && new Refusal('CONFLICT', `Change ${position} is already decided.`, { changes: [last.position] });
  return explainRefusal(caller, decided ?? error);
}
