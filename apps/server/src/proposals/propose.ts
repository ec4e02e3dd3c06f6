import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import {
  findEvent,
  Refusal,
  requireEvent,
  type DataOf,
  type LedgerEvent,
  type Payload,
} from '@docket/events';
import { jsonEqual, type Json } from '@docket/json';
import { couldHaveBeen, samplesProposals, submission, type ProposalRequest } from '@docket/kernel';
import { toPosition } from '../api/paging';
import { noSuchAttempt } from '../attempts/attempt-view';
import type { Caller } from '../core/caller';
import { randomDraw } from '../core/draw';
import { storyAfter } from '../core/first-result';
import { Retries, submitAs, withRequestKey } from '../core/retries';
import { Settings } from '../core/settings';
import { checkRoomToWait } from './pending-limits';

export interface Proposed {
  story: LedgerEvent[];
  repeated: boolean;
}

/** An operator submits it in an agent's name: as a call that the agent once made, or as a drill. */
export type StandIn = Pick<DataOf<'ProposalSubmitted'>, 'agent' | 'imported' | 'drill'>;

export class Propose extends Command<Proposed> {
  constructor(
    readonly caller: Caller,
    readonly request: ProposalRequest & { attempt?: string },
    readonly standIn?: StandIn,
  ) {
    super();
  }
}

@CommandHandler(Propose)
export class ProposeHandler implements ICommandHandler<Propose> {
  constructor(
    private readonly retries: Retries,
    private readonly settings: Settings,
  ) {}

  async execute(command: Propose): Promise<Proposed> {
    const { caller, request, standIn } = command;
    const { limits } = this.settings;
    const importedFor = standIn?.imported && standIn.agent;
    const attempt = request.attempt === undefined ? undefined : toPosition(request.attempt);
    if (request.attempt !== undefined && attempt === undefined) throw noSuchAttempt(request.attempt);
    const payload = submission(caller.principal.id, request, attempt, limits);
    Object.assign(payload.data, standIn);
    const requestKey = this.requestKey(command);

    const proposed = await submitAs<Proposed>(caller, {
      requestKey,
      // The kernel knows only open attempts, and an imported one is never open.
      eventsOf: importedFor === undefined ? undefined : attempt,
      run(batch, earlier) {
        if (earlier) {
          const first = findEvent(earlier, 'ProposalSubmitted');
          if (first && isSameAction(first, batch.asFirstStored(first, payload)))
            return { story: earlier, repeated: true };
          const id = request.requestId === undefined ? 'Idempotency-Key' : 'requestId';
          throw new Refusal('CONFLICT', `That ${id} was used for another patch or call.`);
        }
        if (
          importedFor !== undefined &&
          attempt !== undefined &&
          findEvent(batch.eventsOf(attempt), 'AttemptImported')?.data.agent !== importedFor
        ) {
          throw noSuchAttempt(attempt);
        }
        if (!standIn) {
          if (samplesProposals(batch.state)) payload.data.draw = randomDraw();
          checkRoomToWait(batch, payload, limits);
        }
        return {
          story: batch.record(caller.principal.id, withRequestKey(payload, requestKey)),
          repeated: false,
        };
      },
    });
    if (!proposed.repeated) return proposed;

    const first = requireEvent(proposed.story, 'ProposalSubmitted');
    // An agent waits for a decision by retrying, and must learn of a claim. A drill or an import gets the first result.
    const { ledger } = caller.workspace;
    const stories = await ledger.history.eventsOf([first.position], ledger.size);
    const story = stories.get(first.position) ?? proposed.story;
    return { story: standIn ? storyAfter(story, first) : story, repeated: true };
  }

  private requestKey({ caller, request: { requestId }, standIn }: Propose): string | undefined {
    if (requestId === undefined) return this.retries.headerKey(caller);
    if (requestId === '') throw new Refusal('BAD_INPUT', 'A requestId cannot be empty.');
    const scope = standIn?.imported ? ['import', standIn.agent] : ['request', caller.principal.id];
    return this.retries.requestKey(caller.workspace.name, ...scope, requestId);
  }
}

/** As far as the record can still tell: the first may have been erased in part, or lost its content to retention. */
function isSameAction(first: LedgerEvent<'ProposalSubmitted'>, again: Payload<'ProposalSubmitted'>): boolean {
  if (first.erased === 'dropped') return jsonEqual(actionOf(first), actionOf({ ...again, content: {} }));
  return (first.erased ? couldHaveBeen : jsonEqual)(actionOf(first), actionOf(again));
}

function actionOf({ data, content }: Payload<'ProposalSubmitted'>): Json {
  const { tree = data.tree, tool = data.tool, patch, args = {}, unsafeNumber } = content;
  // Through JSON first, so that an unsafe number reads as the string that it was recorded as.
  return JSON.parse(
    JSON.stringify([data.agent, data.drill, tree, tool, patch, args, unsafeNumber !== undefined]),
  ) as Json;
}
