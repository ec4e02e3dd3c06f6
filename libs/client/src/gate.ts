// Approval is not execution: nothing here lets a tool run without a claim that the server confirmed.
import type { Connection } from './connection';
import {
  ABORT_GRACE_MS,
  decide,
  DECISION,
  DeniedError,
  readDecision,
  type Decision,
  type WaitOptions,
} from './decision';
import { hasCode, misfit, within } from './errors';
import { withGrace } from './pause';
import type { Outcome, Proposal, ProposalInput } from '../../contract/src/types.generated';
import { shortenError } from './shorten-error';
import { snapshot } from './snapshot';

const CLAIM = `mutation ($id: ID!) { claim(proposal: $id) { ${DECISION} claimed outcome } }`;
const REPORT = `mutation ($id: ID!, $outcome: Outcome!, $detail: JSON) {
  reportOutcome(proposal: $id, outcome: $outcome, detail: $detail) { id outcome }
}`;

export interface CallOptions
  extends WaitOptions, Pick<ProposalInput, 'requestId' | 'justification' | 'reference' | 'attempt'> {}

export interface CallContext {
  /** DENIED only in shadow mode. */
  decision: Decision;
  signal?: AbortSignal;
}

export type Tool<Args, Result> = (args: Args, context: CallContext) => Result | PromiseLike<Result>;

export async function runGuarded<Args, Result>(
  connection: Connection,
  name: string,
  tool: Tool<Args, Result>,
  given: Args,
  options: CallOptions,
): Promise<Result> {
  const { signal } = options;
  const args = snapshot({ args: given }).args;
  const decision = await permit(connection, name, args, options);
  // The tool has run by now. To throw would hide its result, and tempt the caller to run it again.
  const record = (outcome: Outcome, detail?: object): Promise<void> =>
    reportOrWarn(connection, decision.id, { outcome, detail }, signal);
  let result: Result;
  try {
    result = await tool(args, { decision, signal });
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    await record(signal?.aborted ? 'UNKNOWN' : 'FAILED', { error: shortenError(message) });
    throw error;
  }
  await record('SUCCEEDED');
  return result;
}

/** Proposes, waits and claims. If it returns, the call may run, once. */
export async function permit(
  connection: Connection,
  tool: string,
  args: unknown,
  options: CallOptions,
): Promise<Decision> {
  const { requestId, justification, reference, attempt, signal } = options;
  const input = { tool, args, requestId, justification, reference, attempt };
  const decision = await decide(connection, input, options);
  signal?.throwIfAborted();
  if (decision.status !== 'APPROVED' && !decision.shadow) throw new DeniedError(decision);
  await claim(connection, decision, signal);
  if (signal?.aborted) {
    const detail = { ran: false, error: 'It was aborted before it began.' };
    await reportOrWarn(connection, decision.id, { outcome: 'FAILED', detail }, signal);
    throw signal.reason;
  }
  return decision;
}

async function claim(connection: Connection, decision: Decision, signal?: AbortSignal): Promise<void> {
  const { id, status } = decision;
  try {
    // Its retries share one Idempotency-Key, and no other executor has it.
    const { claim: answer } = await withGrace(signal, ABORT_GRACE_MS, (late) =>
      connection.request<{ claim?: Proposal }>(CLAIM, { id }, { signal: late }),
    );
    const claimed = readDecision(answer, decision, `the claim of proposal ${id}`);
    const isSame = claimed.status === status && claimed.shadow === decision.shadow;
    if (!isSame || answer?.claimed !== true || answer.outcome) throw misfit(`the claim of proposal ${id}`);
  } catch (error) {
    // Shadow mode waives neither a stop nor a denial whose agent has since gone back to ENFORCE.
    throw status === 'DENIED' && hasCode(error, 'FORBIDDEN') ? new DeniedError(decision) : error;
  }
}

interface Report {
  outcome: Outcome;
  detail?: unknown;
}

export async function report(
  connection: Connection,
  id: string,
  { outcome, detail }: Report,
  signal?: AbortSignal,
): Promise<void> {
  const { reportOutcome: answer } = await connection.request<{ reportOutcome?: Proposal }>(
    REPORT,
    { id, outcome, detail },
    { signal },
  );
  if (answer?.id !== id || answer.outcome !== outcome) throw misfit(`the outcome of proposal ${id}`);
}

function reportOrWarn(
  connection: Connection,
  id: string,
  ending: Report,
  signal?: AbortSignal,
): Promise<void> {
  return withGrace(signal, ABORT_GRACE_MS, (late) => report(connection, id, ending, late)).catch(
    (error: unknown) => connection.warn(within(`The outcome of proposal ${id} was not recorded`, error)),
  );
}
