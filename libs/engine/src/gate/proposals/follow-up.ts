import { Refusal, requireEvent, type LedgerEvent, type Outcome, type Payload } from '@docket/events';
import type { Json } from '@docket/json';
import { checkStillApproved, decide, historyOf } from '@docket/kernel';
import type { Batch } from '@docket/ledger';
import { toPosition } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';
import { eventsUpTo } from '../../core/writing/first-result';
import { checkSameInput, headerKey, submitAs, withRequestKey } from '../../core/writing/retries';

/** A claim, or with `report` an outcome. Gives the proposal's events. */
export function followUp(
  caller: Caller,
  id: string,
  report?: { outcome: Outcome; detail?: Json },
): Promise<LedgerEvent[]> {
  const proposal = toPosition(id);
  if (proposal === undefined) throw new Refusal('NOT_FOUND', `You have no proposal ${JSON.stringify(id)}.`);
  const requestKey = headerKey(caller);
  const actor = caller.principal.id;
  return submitAs(caller, {
    requestKey,
    eventsOf: proposal,
    run(batch, earlier) {
      const data = { proposal, history: historyOf(proposal, batch.eventsOf(proposal)) };
      const payload: Payload<'CallClaimed' | 'OutcomeReported'> = report
        ? {
            type: 'OutcomeReported',
            data: { ...data, outcome: report.outcome },
            content:
              report.detail === undefined
                ? undefined
                : { detail: withoutSecretsOfCall(batch, proposal, report.detail) },
          }
        : { type: 'CallClaimed', data };
      const first = earlier && checkSameInput(batch, earlier, payload);
      if (payload.type === 'CallClaimed') checkClaimable(batch, actor, payload, first !== undefined);
      if (first) return eventsUpTo(batch.eventsOf(proposal), first);
      batch.record(actor, withRequestKey(payload, requestKey));
      return batch.eventsOf(proposal);
    },
  });
}

/** A tool's error often quotes the password that it was given. */
function withoutSecretsOfCall(batch: Batch, proposal: number, detail: Json): Json {
  const { data, content, erased } = requireEvent(batch.eventsOf(proposal), 'ProposalSubmitted');
  if (erased === 'dropped' || !(data.secrets ?? erased)) return detail;
  return batch.redactor().about(content.args, detail);
}

/** A retried claim is a permit too: a stop, the clock or an outcome since the first try must void it. */
function checkClaimable(
  batch: Batch,
  actor: string,
  { type, data }: Payload<'CallClaimed'>,
  isRetry: boolean,
): void {
  const history = isRetry ? { ...data.history, claimed: data.history.reported } : data.history;
  decide(batch.state, {
    position: batch.state.size,
    time: batch.time,
    actor,
    type,
    data: { ...data, history },
  });
  checkStillApproved(batch.state, batch.eventsOf(data.proposal), batch.time);
}
