import { findEvent, Refusal, type LedgerEvent, type Payload } from '@docket/events';
import { authorize } from '@docket/kernel';
import type { Batch } from '@docket/ledger';
import type { Caller } from '../../core/workspaces/caller';
import { eventsUpTo } from '../../core/writing/first-result';
import { keepReceipt, openReceipt } from '../../core/writing/receipts';
import { checkSameInput, headerKey, submitAs, withRequestKey } from '../../core/writing/retries';
import { noSuchAttempt } from '../../gate/proposals/propose';
import { attemptView } from './attempt-view';

export type Step = Payload<'AlarmRaised' | 'AttemptChecked' | 'RestartRequested' | 'AttemptEnded'>;

export interface Stepped {
  /** The step's input and its first conclusion, at least. Empty if an operator had got there first. */
  events: LedgerEvent[];
  attemptEvents: LedgerEvent[];
  /** The position of the last input that the result reflects. */
  position: number;
}

/** Anything said about an attempt once it has started. */
export function stepAttempt(caller: Caller, step: Step): Promise<Stepped> {
  const requestKey = headerKey(caller);
  const { attempt } = step.data;
  return submitAs(caller, {
    requestKey,
    eventsOf: attempt,
    run: (batch, earlier) => {
      authorize(batch.state, caller.principal.id, step.type);
      const collection = { mutation: 'restartAttempt', args: step };
      const upTo = (position: number, events: LedgerEvent[] = []): Stepped => ({
        events,
        position,
        attemptEvents: eventsUpTo(batch.eventsOf(attempt), { position }),
      });
      const collectedAt =
        earlier?.[0]?.type === 'RequestAnswered'
          ? openReceipt<number>(caller, collection, earlier)
          : undefined;
      if (collectedAt !== undefined) return upTo(collectedAt);
      if (earlier) return upTo(checkSameInput(batch, earlier, step).position, earlier);

      const events = record(batch, caller, withRequestKey(step, requestKey));
      const position = events[0]?.position ?? batch.state.size - 1;
      // The replacement that a harness collects moves on, and nothing else would say how it stood.
      if (events.length === 0 && step.type === 'RestartRequested')
        keepReceipt(batch, caller, collection, position);
      return upTo(position, events);
    },
  });
}

function record(batch: Batch, caller: Caller, step: Step): LedgerEvent[] {
  const { attempt: id } = step.data;
  const attemptEvents = batch.eventsOf(id);
  const attempt = attemptView(attemptEvents, caller);
  if (!attempt) throw noSuchAttempt(id);
  if (attempt.status === 'OPEN') return batch.record(caller.principal.id, step);

  // This is how a harness learns of an order, and then collects the replacement.
  const wasOrdered = findEvent(attemptEvents.slice(1), 'AttemptRestarted')?.data.basis === 'ORDERED';
  const isHarness = attempt.agent === caller.principal.id;
  if (wasOrdered && (step.type === 'AttemptChecked' || (step.type === 'RestartRequested' && isHarness)))
    return [];
  throw new Refusal('CONFLICT', `Attempt ${id} is over: it is ${attempt.status}.`);
}
