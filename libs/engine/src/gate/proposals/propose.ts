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
import { toPosition } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';
import { randomDraw } from '../../core/writing/draw';
import { eventsUpTo } from '../../core/writing/first-result';
import { headerKey, requestKeyFor, submitAs, withRequestKey } from '../../core/writing/retries';
import { checkRoomToWait } from './pending-limits';

export interface Proposed {
  proposalEvents: LedgerEvent[];
  repeated: boolean;
}

/** An operator submits it in an agent's name: as a call that the agent once made, or as a drill. */
export type StandIn = Pick<DataOf<'ProposalSubmitted'>, 'agent' | 'imported' | 'drill'>;

export async function propose(
  caller: Caller,
  request: ProposalRequest & { attempt?: string },
  standIn?: StandIn,
): Promise<Proposed> {
  const { limits } = caller.workspace;
  const importedFor = standIn?.imported && standIn.agent;
  const attempt = request.attempt === undefined ? undefined : toPosition(request.attempt);
  if (request.attempt !== undefined && attempt === undefined) throw noSuchAttempt(request.attempt);
  const payload = submission(caller.principal.id, request, attempt, limits);
  Object.assign(payload.data, standIn);
  const requestKey = requestKeyOf(caller, request.requestId, standIn);

  const proposed = await submitAs<Proposed>(caller, {
    requestKey,
    // The kernel knows only open attempts, and an imported one is never open.
    eventsOf: importedFor === undefined ? undefined : attempt,
    run(batch, earlier) {
      if (earlier) {
        const first = findEvent(earlier, 'ProposalSubmitted');
        if (first && isSameAction(first, batch.asFirstStored(first, payload)))
          return { proposalEvents: earlier, repeated: true };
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
        proposalEvents: batch.record(caller.principal.id, withRequestKey(payload, requestKey)),
        repeated: false,
      };
    },
  });
  if (!proposed.repeated) return proposed;

  const first = requireEvent(proposed.proposalEvents, 'ProposalSubmitted');
  // An agent waits for a decision by retrying, and must learn of a claim. A drill or an import gets the first result.
  const { ledger } = caller.workspace;
  const eventsByStart = await ledger.history.eventsOf([first.position], ledger.size);
  const proposalEvents = eventsByStart.get(first.position) ?? proposed.proposalEvents;
  return { proposalEvents: standIn ? eventsUpTo(proposalEvents, first) : proposalEvents, repeated: true };
}

export function noSuchAttempt(id: string | number): Refusal {
  return new Refusal('NOT_FOUND', `There is no attempt ${JSON.stringify(String(id))}.`);
}

function requestKeyOf(caller: Caller, requestId: string | undefined, standIn?: StandIn): string | undefined {
  if (requestId === undefined) return headerKey(caller);
  if (requestId === '') throw new Refusal('BAD_INPUT', 'A requestId cannot be empty.');
  const scope = standIn?.imported ? ['import', standIn.agent] : ['request', caller.principal.id];
  return requestKeyFor(caller.workspace, ...scope, requestId);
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
