import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Refusal, type LedgerEvent, type Payload } from '@docket/events';
import type { Caller } from '../core/caller';
import { checkSameInput, Retries, submitAs, withRequestKey } from '../core/retries';
import { Settings } from '../core/settings';

export interface Begun {
  story: LedgerEvent[];
  repeated: boolean;
}

/** Starts an attempt, or imports one under its `requestId`. */
export class BeginAttempt extends Command<Begun> {
  constructor(
    readonly caller: Caller,
    readonly payload: Payload<'AttemptStarted' | 'AttemptImported'>,
    readonly requestId: string = '',
  ) {
    super();
  }
}

@CommandHandler(BeginAttempt)
export class BeginAttemptHandler implements ICommandHandler<BeginAttempt> {
  constructor(
    private readonly retries: Retries,
    private readonly settings: Settings,
  ) {}

  execute({ caller, payload, requestId }: BeginAttempt): Promise<Begun> {
    const actor = caller.principal.id;
    const { openAttempts } = this.settings.limits;
    if (payload.type === 'AttemptImported' && !requestId)
      throw new Refusal('BAD_INPUT', 'A requestId cannot be empty.');
    const requestKey =
      payload.type === 'AttemptImported'
        ? this.retries.requestKey(caller.workspace.name, 'import-attempt', payload.data.agent, requestId)
        : this.retries.headerKey(caller);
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
          story: earlier ?? batch.record(actor, withRequestKey(payload, requestKey)),
          repeated: earlier !== undefined,
        };
      },
    });
  }
}
