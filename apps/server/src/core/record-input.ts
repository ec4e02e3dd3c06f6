import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { requireEvent, type InputType, type LedgerEvent, type Payload } from '@docket/events';
import { authorize, type WorkspaceState } from '@docket/kernel';
import type { Caller } from './caller';
import { stateAfter } from './first-result';
import { checkSameInput, Retries, submitAs, withRequestKey } from './retries';

export interface Recorded<T> {
  /** The input, then its conclusions. */
  events: LedgerEvent[];
  seen: T;
}

/** Any command that is just one input. `look` sees the state as that input left it, on a retry too. */
export class RecordInput<T = undefined> extends Command<Recorded<T>> {
  constructor(
    readonly caller: Caller,
    readonly payload: Payload<InputType>,
    readonly look?: (state: WorkspaceState) => T,
  ) {
    super();
  }
}

@CommandHandler(RecordInput)
export class RecordInputHandler implements ICommandHandler<RecordInput<unknown>> {
  constructor(private readonly retries: Retries) {}

  async execute({ caller, payload, look }: RecordInput<unknown>): Promise<Recorded<unknown>> {
    const requestKey = this.retries.headerKey(caller);
    const actor = caller.principal.id;
    const { events, seen, isRetry } = await submitAs(caller, {
      requestKey,
      isUrgent: payload.type === 'TransitionOrdered' && payload.data.action === 'HALT',
      run(batch, earlier) {
        if (!earlier) {
          const recorded = batch.record(actor, withRequestKey(payload, requestKey));
          return { events: recorded, seen: look?.(batch.state), isRetry: false };
        }
        authorize(batch.state, actor, payload.type);
        checkSameInput(batch, earlier, payload);
        return { events: earlier, seen: undefined, isRetry: true };
      },
    });
    if (!isRetry || !look) return { events, seen };
    return { events, seen: look(await stateAfter(caller.workspace, requireEvent(events, payload.type))) };
  }
}
