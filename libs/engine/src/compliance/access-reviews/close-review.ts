import { hash } from 'node:crypto';
import type { AccessClosing } from '@docket/contract';
import { isInput, Refusal, requireEvent, type Input, type LedgerEvent } from '@docket/events';
import { canonicalJson } from '@docket/json';
import {
  asApproved,
  countGivenSince,
  policyOf,
  requireOpenReview,
  RowStatuses,
  Unapproved,
  type WorkspaceState,
} from '@docket/kernel';
import { runSteps, type Steps } from '@docket/ledger';
import { whoIs } from '../../core/sentences/words';
import type { Caller } from '../../core/workspaces/caller';
import { stateBefore } from '../../core/writing/first-result';
import type { Plan, Planner } from '../../core/writing/plan';
import { headerKey, reusedKey, submitAs, withRequestKey } from '../../core/writing/retries';
import { notesOnRest, planClosing, type ClosingOrder } from './closing-plan';
import { endIn, explainOnReview, readEvents, requireStart, type Start } from './review-record';
import { endedView, openView, type Progress } from './review-view';

const PLAN_DIGITS = 16;

export interface ClosingArgs {
  id: string;
  reason: string;
  leaveUndecided?: boolean | null;
  dryRun?: boolean | null;
  expectedPlan?: string | null;
}

interface Rehearsal extends Plan {
  notes: string[];
  digest: string;
  /** As closing would leave it. */
  progress: Progress;
  /** The notes, and those that may change while a request waits without making it stale. */
  allNotes: string[];
}

export async function closingPlanner(caller: Caller, args: ClosingArgs): Promise<Planner> {
  const start = await requireStart(caller.workspace, args.id);
  return function* (state, time) {
    // A request is stored, and shown to others, so its notes name people by id.
    const { steps, notes } = yield* rehearseClosing(caller, start, args, state, time, (id) => id);
    return { steps, notes };
  };
}

export async function closeReview(caller: Caller, args: ClosingArgs): Promise<AccessClosing> {
  const start = await requireStart(caller.workspace, args.id);
  return (args.dryRun ? previewClosing : recordClosing)(caller, start, args).catch((error: unknown) =>
    explainOnReview(caller, start, error),
  );
}

function previewClosing(caller: Caller, start: Start, args: ClosingArgs): Promise<AccessClosing> {
  return caller.workspace.ledger.readInSteps(function* (state, time) {
    const { steps, allNotes, digest, progress } = yield* rehearseClosing(caller, start, args, state, time);
    const needsApproval = (yield* refusalOfOnePerson(caller, steps, state, time)) !== undefined;
    return { review: openView(caller, start, progress), notes: allNotes, plan: digest, needsApproval };
  }, caller.principal.id);
}

async function recordClosing(caller: Caller, start: Start, args: ClosingArgs): Promise<AccessClosing> {
  const { workspace, principal } = caller;
  const requestKey = headerKey(caller);
  const { events, rehearsal } = await submitAs<{ events: LedgerEvent[]; rehearsal?: Rehearsal }>(caller, {
    requestKey,
    isLong: true,
    *run(batch, earlier) {
      if (earlier) return { events: earlier };
      const rehearsed = yield* rehearseClosing(caller, start, args, batch.state, batch.time);
      const refusal = yield* refusalOfOnePerson(caller, rehearsed.steps, batch.state, batch.time);
      if (refusal) throw refusal;
      let last: LedgerEvent[] = [];
      for (const step of rehearsed.steps) {
        last = batch.record(principal.id, withRequestKey(step, requestKey));
        yield;
      }
      return { events: last, rehearsal: rehearsed };
    },
  });
  const { allNotes, digest } = rehearsal ?? (await rehearseAgain(caller, start, args, events));
  const { position } = requireEvent(events, 'AccessReviewClosed');
  const end = endIn(await readEvents(workspace, [position, position + 1]));
  return { review: endedView(caller, start, end), notes: allNotes, plan: digest, needsApproval: false };
}

/** For a retry: the plan of its first try, from the state that it met. */
async function rehearseAgain(
  caller: Caller,
  start: Start,
  args: ClosingArgs,
  earlier: LedgerEvent[],
): Promise<Rehearsal> {
  const inputs = earlier.filter(isInput);
  const closing = inputs.at(-1);
  const isSame =
    closing?.type === 'AccessReviewClosed' &&
    closing.data.accessReview === start.position &&
    closing.data.leaveUndecided === (args.leaveUndecided ?? false);
  if (!isSame) throw reusedKey();
  const before = await stateBefore(caller.workspace, inputs[0] as Input, []);
  return runSteps(rehearseClosing(caller, start, args, before, closing.time));
}

/** Tries every step on a copy of the state, as if approved, so that none is recorded unless all will be. */
function* rehearseClosing(
  caller: Caller,
  { position: id }: Start,
  { reason, leaveUndecided, expectedPlan }: ClosingArgs,
  state: WorkspaceState,
  time: string,
  who = (principal: string): string => whoIs(caller, principal),
): Steps<Rehearsal> {
  const actor = caller.principal.id;
  const order: ClosingOrder = { review: id, actor, reason, leaveUndecided: leaveUndecided ?? false };
  const { steps, notes } = planClosing(state, time, order, who);
  const digest = digestOf(steps);
  if ((expectedPlan ?? digest) !== digest)
    throw new Refusal(
      'CONFLICT',
      `This is no longer the plan ${expectedPlan}: a verdict or some access has changed since. Make a dry run again.`,
    );
  yield;
  const tryInput = caller.workspace.ledger.rehearse(asApproved(state), actor, time);
  let after = state;
  for (const step of steps.slice(0, -1)) {
    after = tryInput(step);
    yield;
  }
  const review = requireOpenReview(after, id);
  const tally = new RowStatuses(after, time).tally(review);
  const givenSince = countGivenSince(after, review, time);
  yield;
  for (const step of steps.slice(-1)) tryInput(step);
  return {
    steps,
    digest,
    notes: [...notes, ...notesOnRest(tally, 0)],
    allNotes: [...notes, ...notesOnRest(tally, givenSince)],
    progress: { ...tally, version: review.version, waitingForMe: 0, givenSince },
  };
}

/** Undefined if one person may record these steps, which are known to pass otherwise. */
function* refusalOfOnePerson(
  { workspace, principal }: Caller,
  steps: Plan['steps'],
  state: WorkspaceState,
  time: string,
): Steps<Refusal | undefined> {
  if (!policyOf(state).changeControl) return undefined;
  const tryInput = workspace.ledger.rehearse(state, principal.id, time);
  try {
    for (const step of steps) {
      tryInput(step);
      yield;
    }
    return undefined;
  } catch (error) {
    if (error instanceof Unapproved) return error;
    throw error;
  }
}

/** Without `leaveUndecided` or the reason, which a person may settle on after the dry run. */
function digestOf(steps: Plan['steps']): string {
  const parts = steps.map(({ type, data }) => [type, { ...data, leaveUndecided: undefined }]);
  return hash('sha256', canonicalJson(parts)).slice(0, PLAN_DIGITS);
}
