import { Refusal, type LedgerEvent, type Payload } from '@docket/events';
import type { Caller } from '../../core/workspaces/caller';
import {
  checkSameInput,
  headerKey,
  requestKeyFor,
  submitAs,
  withRequestKey,
} from '../../core/writing/retries';

export interface Begun {
  attemptEvents: LedgerEvent[];
  repeated: boolean;
}

/** Starts an attempt, or imports one under its `requestId`. */
export function beginAttempt(
  caller: Caller,
  payload: Payload<'AttemptStarted' | 'AttemptImported'>,
  requestId: string = '',
): Promise<Begun> {
  const actor = caller.principal.id;
  const { openAttempts } = caller.workspace.limits;
  if (payload.type === 'AttemptImported' && !requestId)
    throw new Refusal('BAD_INPUT', 'A requestId cannot be empty.');
  const requestKey =
    payload.type === 'AttemptImported'
      ? requestKeyFor(caller.workspace, 'import-attempt', payload.data.agent, requestId)
      : headerKey(caller);
  return submitAs(caller, {
    requestKey,
    run(batch, earlier) {
      if (earlier) checkSameInput(batch, earlier, payload);
      else if (payload.type === 'AttemptStarted' && batch.state.attempts.countOf(actor) >= openAttempts) {
        throw new Refusal(
          'RATE_LIMITED',
          `${actor} is at the limit of ${openAttempts} open attempts. End some first.`,
        );
      }
      return {
        attemptEvents: earlier ?? batch.record(actor, withRequestKey(payload, requestKey)),
        repeated: earlier !== undefined,
      };
    },
  });
}
