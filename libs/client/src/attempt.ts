import type { Connection } from './connection';
import { hasCode, isPassing, misfit, within } from './errors';
import type { Advice, Attempt, AttemptInput, RestartKind } from '../../contract/src/types.generated';

const ATTEMPT = 'id task runtime budget restartOf status success calls';
const START = `mutation ($input: AttemptInput!) { attempt: startAttempt(input: $input) { ${ATTEMPT} } }`;
const CHECK =
  'mutation ($id: ID!, $calls: Int!) { checkAttempt(attempt: $id, calls: $calls) { action basis kind } }';
const RESTART = `mutation ($id: ID!, $calls: Int!, $kind: RestartKind, $costUsd: Float) {
  attempt: restartAttempt(attempt: $id, calls: $calls, kind: $kind, costUsd: $costUsd) { ${ATTEMPT} }
}`;
const END = `mutation ($id: ID!, $calls: Int!, $success: Boolean!, $costUsd: Float) {
  attempt: endAttempt(attempt: $id, calls: $calls, success: $success, costUsd: $costUsd) { ${ATTEMPT} }
}`;

export type AttemptSummary = Pick<
  Attempt,
  'id' | 'task' | 'runtime' | 'budget' | 'restartOf' | 'status' | 'success' | 'calls'
>;

export interface StepResult {
  /** Ends the attempt. Left out while the work goes on. */
  success?: boolean;
  /** What this step cost. */
  costUsd?: number;
}

export interface Harness<Context> {
  /** Sets up the first attempt, and after a restart its replacement. State outside Docket is its to restore. */
  begin(
    attempt: AttemptSummary,
    restart?: { kind: RestartKind; previous: Context },
  ): Context | Promise<Context>;
  /** One call of the model, with the tools that it uses. Pass `attempt.id` with each of their proposals. */
  step(context: Context, attempt: AttemptSummary): StepResult | void | Promise<StepResult | void>;
  /** Ends the attempt as a failure, before its next step. */
  signal?: AbortSignal;
}

interface Tally {
  id: string;
  calls: number;
  success: boolean;
  costUsd?: number;
}

/** A replacement, with the kind of restart that made it; or, with no kind, the attempt as it ended. */
interface Next {
  attempt: AttemptSummary;
  kind?: RestartKind;
}

export async function runAttempt<Context>(
  connection: Connection,
  input: AttemptInput,
  harness: Harness<Context>,
): Promise<AttemptSummary> {
  harness.signal?.throwIfAborted();
  let next: Next = { attempt: await send(connection, START, { input }) };
  let context: Context | undefined;
  do {
    const { attempt, kind } = next;
    const tally: Tally = { id: attempt.id, calls: 0, success: false };
    try {
      context = await harness.begin(attempt, kind && { kind, previous: context as Context });
      next = await takeSteps(connection, attempt, tally, harness, context);
    } catch (error) {
      // An operator's order closes the attempt at once, which fails the proposals of a step under way.
      const after = await end(connection, tally).catch((failure: unknown) => {
        if (!hasCode(failure, 'CONFLICT'))
          connection.warn(within(`The end of attempt ${attempt.id} was not recorded`, failure));
      });
      if (!after?.kind) throw error;
      next = after;
    }
  } while (next.kind);
  return next.attempt;
}

async function takeSteps<Context>(
  connection: Connection,
  attempt: AttemptSummary,
  tally: Tally,
  harness: Harness<Context>,
  context: Context,
): Promise<Next> {
  for (;;) {
    harness.signal?.throwIfAborted();
    tally.calls++;
    const { success, costUsd } = (await harness.step(context, attempt)) ?? {};
    if (costUsd !== undefined) tally.costUsd = (tally.costUsd ?? 0) + costUsd;
    if (success !== undefined || tally.calls >= attempt.budget) {
      // A success whose record may have been lost must not be reported again as a failure.
      tally.success = success ?? false;
      return end(connection, tally);
    }
    const replacement = await followAdvice(connection, tally);
    if (replacement) return replacement;
  }
}

/** In any doubt the work goes on, and each of its calls still has to pass the gate. */
async function followAdvice(connection: Connection, tally: Tally): Promise<Next | undefined> {
  const goOn = (what: string, error: unknown): undefined =>
    void connection.warn(within(`Attempt ${tally.id} goes on, since ${what}`, error));
  const advice = await check(connection, tally).catch((error: unknown) => {
    if (!isPassing(error)) throw error;
    return goOn('no advice came', error);
  });
  if (advice?.action !== 'RESTART' || !advice.kind) return undefined;
  return restart(connection, tally, advice.kind).catch((error: unknown) => {
    // FORBIDDEN: the advice has changed since, as it does when a study ends or is cancelled.
    if (!hasCode(error, 'CONFLICT') && !hasCode(error, 'FORBIDDEN')) throw error;
    return goOn('its restart was refused', error);
  });
}

async function end(connection: Connection, tally: Tally): Promise<Next> {
  try {
    return { attempt: await send(connection, END, tally) };
  } catch (error) {
    const advice = hasCode(error, 'CONFLICT') ? await check(connection, tally) : undefined;
    if (advice?.basis !== 'ORDERED' || !advice.kind) throw error;
    return restart(connection, tally, advice.kind);
  }
}

async function check(connection: Connection, { id, calls }: Tally): Promise<Advice | undefined> {
  return (await connection.request<{ checkAttempt?: Advice }>(CHECK, { id, calls })).checkAttempt;
}

async function restart(
  connection: Connection,
  { id, calls, costUsd }: Tally,
  kind: RestartKind,
): Promise<Next> {
  return { attempt: await send(connection, RESTART, { id, calls, costUsd, kind }), kind };
}

async function send(connection: Connection, mutation: string, variables: object): Promise<AttemptSummary> {
  const { attempt } = await connection.request<{ attempt?: AttemptSummary }>(mutation, variables);
  if (typeof attempt?.id !== 'string' || !Number.isInteger(attempt.budget))
    throw misfit('a step of the attempt');
  return attempt;
}
