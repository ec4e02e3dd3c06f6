import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { findEvent, Refusal, type LedgerEvent, type Payload } from '@docket/events';
import { authorize } from '@docket/kernel';
import type { Batch } from '@docket/ledger';
import type { Caller } from '../core/caller';
import { storyAfter } from '../core/first-result';
import { Receipts } from '../core/receipts';
import { checkSameInput, Retries, submitAs, withRequestKey } from '../core/retries';
import { attemptView, noSuchAttempt } from './attempt-view';

export type Step = Payload<'AlarmRaised' | 'AttemptChecked' | 'RestartRequested' | 'AttemptEnded'>;

export interface Stepped {
  /** The step's input and its first conclusion, at least. Empty if an operator had got there first. */
  events: LedgerEvent[];
  story: LedgerEvent[];
  /** The position of the last input that the result reflects. */
  position: number;
}

/** Anything said about an attempt once it has started. */
export class StepAttempt extends Command<Stepped> {
  constructor(
    readonly caller: Caller,
    readonly step: Step,
  ) {
    super();
  }
}

@CommandHandler(StepAttempt)
export class StepAttemptHandler implements ICommandHandler<StepAttempt> {
  constructor(
    private readonly retries: Retries,
    private readonly receipts: Receipts,
  ) {}

  execute({ caller, step }: StepAttempt): Promise<Stepped> {
    const requestKey = this.retries.headerKey(caller);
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
          story: storyAfter(batch.eventsOf(attempt), { position }),
        });
        const collectedAt =
          earlier?.[0]?.type === 'RequestAnswered'
            ? this.receipts.open<number>(caller, collection, earlier)
            : undefined;
        if (collectedAt !== undefined) return upTo(collectedAt);
        if (earlier) return upTo(checkSameInput(batch, earlier, step).position, earlier);

        const events = record(batch, caller, withRequestKey(step, requestKey));
        const position = events[0]?.position ?? batch.state.size - 1;
        // The replacement that a harness collects moves on, and nothing else would say how it stood.
        if (events.length === 0 && step.type === 'RestartRequested')
          this.receipts.keep(batch, caller, collection, position);
        return upTo(position, events);
      },
    });
  }
}

function record(batch: Batch, caller: Caller, step: Step): LedgerEvent[] {
  const { attempt: id } = step.data;
  const story = batch.eventsOf(id);
  const attempt = attemptView(story, caller);
  if (!attempt) throw noSuchAttempt(id);
  if (attempt.status === 'OPEN') return batch.record(caller.principal.id, step);

  // This is how a harness learns of an order, and then collects the replacement.
  const wasOrdered = findEvent(story.slice(1), 'AttemptRestarted')?.data.basis === 'ORDERED';
  const isHarness = attempt.agent === caller.principal.id;
  if (wasOrdered && (step.type === 'AttemptChecked' || (step.type === 'RestartRequested' && isHarness)))
    return [];
  throw new Refusal('CONFLICT', `Attempt ${id} is over: it is ${attempt.status}.`);
}
