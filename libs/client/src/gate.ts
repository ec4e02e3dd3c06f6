// Approval is not execution: nothing here lets a tool run without a claim that the server confirmed.
import { randomUUID } from 'node:crypto';
import { Batcher, pathOfCall } from './batcher';
import { refusalIn, type Connection } from './connection';
import {
  ABORT_GRACE_MS,
  awaitOrWithdraw,
  DeniedError,
  LONG_POLL_MS,
  readDecision,
  readFirstDecision,
  type Decision,
  type WaitOptions,
} from './decision';
import { DocketError, hasCode, misfit, within } from './errors';
import { withGrace } from './pause';
import type { Outcome, Proposal, ProposalInput } from '../../contract/src/types.generated';
import { shortenError } from './shorten-error';
import { snapshot } from './snapshot';

export interface CallOptions
  extends WaitOptions, Pick<ProposalInput, 'requestId' | 'justification' | 'reference' | 'attempt'> {}

export interface CallContext {
  /** DENIED only in shadow mode. */
  decision: Decision;
  signal?: AbortSignal;
}

export type Tool<Args, Result> = (args: Args, context: CallContext) => Result | PromiseLike<Result>;

/** What a route under /v1 gave. Nothing in it is trusted until it is checked. */
type Answer = Partial<Proposal> & { claimRefusal?: unknown };

interface Report {
  outcome: Outcome;
  detail?: unknown;
}

export class Gate {
  private readonly batcher: Batcher;

  constructor(private readonly connection: Connection) {
    this.batcher = new Batcher(connection);
  }

  async run<Args, Result>(
    name: string,
    tool: Tool<Args, Result>,
    given: Args,
    options: CallOptions,
  ): Promise<Result> {
    const { signal } = options;
    const args = snapshot({ args: given }).args;
    const decision = await this.permit(name, args, options);
    // The tool has run by now. To throw would hide its result, and tempt the caller to run it again.
    const record = (outcome: Outcome, detail?: object): Promise<void> =>
      this.reportOrWarn(decision.id, { outcome, detail }, signal);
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
  async permit(tool: string, args: unknown, options: CallOptions): Promise<Decision> {
    refuseMisspeltRequestId(options);
    const { justification, reference, attempt, signal } = options;
    signal?.throwIfAborted();
    // Its retries share the claimId, and no other executor has it.
    const [requestId, claimId] = [options.requestId ?? randomUUID(), randomUUID()];
    const input = snapshot({ tool, args, requestId, claimId, justification, reference, attempt });
    const decision = await withGrace(signal, ABORT_GRACE_MS, async (late) => {
      // It asks for no wait, since a call can be withdrawn only once its id is known.
      const answer = (await this.batcher.call(input, late)) as Answer;
      const first = readFirstDecision(answer, input);
      if (first.status !== 'PENDING') return requireClaim(first, answer);
      const decided = await this.awaitDecision(first, options, late);
      signal?.throwIfAborted();
      return this.claim(decided, claimId, late);
    }).catch((error: unknown) => {
      signal?.throwIfAborted();
      throw error;
    });
    if (signal?.aborted) {
      const detail = { ran: false, error: 'It was aborted before it began.' };
      await this.reportOrWarn(decision.id, { outcome: 'FAILED', detail }, signal);
      throw signal.reason;
    }
    return decision;
  }

  async report(id: string, { outcome, detail }: Report, signal?: AbortSignal): Promise<void> {
    const answer = (await this.batcher.outcome(id, { outcome, detail }, signal)) as Answer;
    if (answer.id !== id || answer.outcome !== outcome) throw misfit(`the outcome of proposal ${id}`);
  }

  private awaitDecision(pending: Decision, options: WaitOptions, late?: AbortSignal): Promise<Decision> {
    const { connection } = this;
    const path = pathOfCall(pending.id);
    return awaitOrWithdraw(connection, pending, options, {
      wait: (limits) => connection.send({ method: 'GET', path: `${path}?waitMs=${LONG_POLL_MS}` }, limits),
      withdraw: () => connection.send({ method: 'DELETE', path }, { signal: late }),
    });
  }

  private async claim(decision: Decision, claimId: string, signal?: AbortSignal): Promise<Decision> {
    const { id, status } = decision;
    if (status !== 'APPROVED') throw new DeniedError(decision);
    const route = { method: 'POST', path: `${pathOfCall(id)}/claim`, body: JSON.stringify({ claimId }) };
    const answer: Answer = await this.connection.send(route, { signal });
    const claimed = readDecision(answer, decision, `the claim of proposal ${id}`);
    if (claimed.status !== status || claimed.shadow !== decision.shadow)
      throw misfit(`the claim of proposal ${id}`);
    return requireClaim(decision, answer);
  }

  private reportOrWarn(id: string, ending: Report, signal?: AbortSignal): Promise<void> {
    return withGrace(signal, ABORT_GRACE_MS, (late) => this.report(id, ending, late)).catch(
      (error: unknown) =>
        this.connection.warn(within(`The outcome of proposal ${id} was not recorded`, error)),
    );
  }
}

/** Ignoring it would let the tool run twice. Other unknown options pass, since frameworks hand a tool their own. */
function refuseMisspeltRequestId(options: CallOptions): void {
  if (options.requestId !== undefined) return;
  const misspelt = Object.keys(options).find(
    (name) => name !== 'requestId' && /^request[-_]?id$/i.test(name),
  );
  if (misspelt) throw new DocketError('BAD_INPUT', `There is no option "${misspelt}". Write "requestId".`);
}

function requireClaim(decision: Decision, { claimed, claimRefusal, outcome }: Answer): Decision {
  const isDenied = decision.status === 'DENIED';
  if (isDenied && !decision.shadow) throw new DeniedError(decision);
  if (claimed === true && !claimRefusal && !outcome) return decision;
  const refusal = refusalIn(claimRefusal) ?? misfit(`the claim of proposal ${decision.id}`);
  // Shadow mode waives neither a stop nor a denial whose agent has since gone back to ENFORCE.
  throw isDenied && hasCode(refusal, 'FORBIDDEN') ? new DeniedError(decision) : refusal;
}
