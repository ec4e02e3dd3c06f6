import { pathOfCall, type Batcher } from './batcher';
import type { Connection } from './connection';
import type { Decision } from './decision';
import { hasCode, misfit } from './errors';
import type { Outboxes } from './outbox';
import { resultToSend, type SentResult } from './result';
import type { Outcome } from '../../contract/src/types.generated';

/** For a server whose limits are lower than the defaults. */
const SHORT_RESULT_CHARACTERS = 1000;

/** Its id, or what `permit` gave. */
export type ClaimedCall = string | Pick<Decision, 'id' | 'recordsResult'>;

export interface ReportOptions {
  detail?: unknown;
  /** What the tool returned. It is sent only if the policy asks for it. */
  result?: unknown;
  /** What the user said when the host asked, for a call whose confirmation was delegated. */
  confirmed?: boolean;
  /** The call's session, whose later calls then wait for this report. */
  session?: string;
  signal?: AbortSignal;
}

interface Report extends Partial<SentResult> {
  outcome: Outcome;
  detail?: unknown;
  confirmed?: boolean;
}

/** Records how claimed calls ended. */
export class Reporter {
  constructor(
    private readonly connection: Connection,
    private readonly batcher: Batcher,
    private readonly outboxes: Outboxes,
  ) {}

  report(
    call: ClaimedCall,
    outcome: Outcome,
    { detail, result, confirmed, session, signal }: ReportOptions,
  ): Promise<void> {
    const { id, recordsResult } = typeof call === 'string' ? { id: call, recordsResult: undefined } : call;
    // Copied now, since the caller may change it before a retry.
    const sent = result === undefined || recordsResult === false ? undefined : resultToSend(result);
    const deliver = async (signal?: AbortSignal): Promise<void> =>
      sent && (recordsResult ?? (await this.recordsResult(id, signal)))
        ? this.sendWithResult(id, { outcome, detail, confirmed }, sent, signal)
        : this.send(id, { outcome, detail, confirmed }, signal);
    if (!session) return deliver(signal);
    return this.outboxes.use(session, (outbox) => outbox.deliver(deliver, signal));
  }

  private async recordsResult(id: string, signal?: AbortSignal): Promise<boolean> {
    const answer = await this.connection.send({ method: 'GET', path: pathOfCall(id) }, { signal });
    return answer.recordsResult === true;
  }

  /** Without the whole result, whatever would remember it becomes unknown. Without the outcome, it would look clean. */
  private sendWithResult(id: string, report: Report, sent: SentResult, signal?: AbortSignal): Promise<void> {
    const orElse = (less: () => Partial<SentResult>) => (error: unknown) => {
      if (!hasCode(error, 'TOO_LARGE', 'BAD_INPUT')) throw error;
      return this.send(id, { ...report, ...less() }, signal);
    };
    return this.send(id, { ...report, ...sent }, signal)
      .catch(orElse(() => ({ ...resultToSend(sent.result, SHORT_RESULT_CHARACTERS), resultCut: true })))
      .catch(orElse(() => ({ result: '', resultCut: true })));
  }

  private async send(id: string, report: Report, signal?: AbortSignal): Promise<void> {
    const answer = (await this.batcher.outcome(id, report, signal)) as { id?: unknown; outcome?: unknown };
    if (answer.id !== id || answer.outcome !== report.outcome) throw misfit(`the outcome of proposal ${id}`);
  }
}
