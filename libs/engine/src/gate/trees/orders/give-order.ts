// What the orders that change a tree have in common: a dry run, `expectedPlan`, and retries.
import { createHash } from 'node:crypto';
import type { TreeDifference } from '@docket/contract';
import { Refusal } from '@docket/events';
import { editsBetween, type Edit } from '@docket/json';
import { asApproved, redactedEventsFor, type WorkspaceState } from '@docket/kernel';
import type { Steps } from '@docket/ledger';
import { shownChange } from '../../../core/reading/tree-values';
import type { Caller } from '../../../core/workspaces/caller';
import type { Plan } from '../../../core/writing/plan';
import { keepReceipt, openReceipt, type ReceiptTerms } from '../../../core/writing/receipts';
import { headerKey, submitAs } from '../../../core/writing/retries';

const MAX_CHANGES = 200;
const PLAN_DIGITS = 16;

export interface OrderArgs {
  dryRun?: boolean | null;
  expectedPlan?: string | null;
}

interface OrderResult {
  difference: TreeDifference;
  plan: string;
  position?: number | null;
}

/** It has one step, or none if there is nothing to do. */
export interface OrderPlan<Result> extends Plan {
  result: Result;
}

export type OrderPlanner<Result> = (state: WorkspaceState, time: string) => Steps<OrderPlan<Result>>;

/** The result tells more than the event does, so it is kept for a retry. */
export function receiptFor<Result extends OrderResult>(args: OrderArgs): ReceiptTerms<Result> | undefined {
  const withoutContent = (result: Result): Result => ({
    ...result,
    ...('conflicts' in result && { conflicts: [] }),
    difference: { ...result.difference, changes: [] },
  });
  return args.dryRun ? undefined : { args, withoutContent };
}

export function giveOrder<Result extends OrderResult>(
  caller: Caller,
  mutation: string,
  args: OrderArgs,
  planner: OrderPlanner<Result>,
): Promise<Result> {
  const { ledger } = caller.workspace;
  const actor = caller.principal.id;
  const receipt = receiptFor<Result>(args);
  if (!receipt) {
    return ledger.readInSteps(function* (state, time) {
      const { steps, result } = asExpected(yield* planner(state, time), args);
      for (const step of steps)
        redactedEventsFor(asApproved(state), actor, time, step, ledger.redactor(state));
      return result;
    }, actor);
  }
  const request = { ...receipt, mutation };
  return submitAs(caller, {
    requestKey: headerKey(caller),
    isLong: true,
    *run(batch, earlier) {
      const first = openReceipt(caller, request, earlier);
      if (first) return first;
      const { steps, result } = asExpected(yield* planner(batch.state, batch.time), args);
      const [recorded] = steps.flatMap((step) => batch.record(actor, step));
      return keepReceipt(batch, caller, request, { ...result, position: recorded?.position });
    },
  });
}

/** The difference that some edits make, and a digest of them and of whatever else the order says. */
export function* summarize(
  edits: Edit[],
  said: unknown,
): Steps<{ difference: TreeDifference; digest: string }> {
  const hash = createHash('sha256').update(JSON.stringify(said));
  const difference: TreeDifference = { changes: [], changeCount: 0 };
  for (const edit of edits) {
    hash.update(JSON.stringify(edit));
    const deepest = editsBetween(edit.before, edit.after, edit.path);
    difference.changes.push(...deepest.slice(0, MAX_CHANGES - difference.changes.length).map(shownChange));
    difference.changeCount += deepest.length;
    yield;
  }
  return { difference, digest: hash.digest('hex').slice(0, PLAN_DIGITS) };
}

/** For a request, which like the order itself must be for what its author saw. */
export function expecting<Result extends OrderResult>(
  planner: OrderPlanner<Result>,
  args: OrderArgs,
): OrderPlanner<Result> {
  return function* (state, time) {
    return asExpected(yield* planner(state, time), args);
  };
}

function asExpected<Result extends OrderResult>(
  plan: OrderPlan<Result>,
  { expectedPlan }: OrderArgs,
): OrderPlan<Result> {
  if ((expectedPlan ?? plan.result.plan) === plan.result.plan) return plan;
  throw new Refusal(
    'CONFLICT',
    `This is no longer the plan ${expectedPlan}: what it would change has changed since. Make a dry run again.`,
  );
}
