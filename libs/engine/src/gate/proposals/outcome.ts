import { findEvent, requireEvent, type LedgerEvent, type Outcome, type Payload } from '@docket/events';
import type { Json } from '@docket/json';
import { historyOf, refuseUnfitValue } from '@docket/kernel';
import type { Batch } from '@docket/ledger';
import type { Caller } from '../../core/workspaces/caller';
import { eventsUpTo } from '../../core/writing/first-result';
import { checkSameInput, headerKey, isSameInput, submitAs, withRequestKey } from '../../core/writing/retries';
import { ownProposalAt } from './claim';

export interface Report {
  outcome: Outcome;
  detail?: Json;
  /** Takes the same report again for a retry, even with no Idempotency-Key. */
  mayRepeat?: boolean;
}

/** Records how a claimed call ended, and gives the proposal's events. */
export function reportOutcome(
  caller: Caller,
  id: string,
  { outcome, detail, mayRepeat }: Report,
): Promise<LedgerEvent[]> {
  refuseUnfitValue('detail', detail, caller.workspace.limits.jsonDepth);
  const proposal = ownProposalAt(id);
  const requestKey = headerKey(caller);
  const actor = caller.principal.id;
  return submitAs(caller, {
    requestKey,
    eventsOf: proposal,
    run(batch, earlier) {
      const proposalEvents = batch.eventsOf(proposal);
      const payload: Payload<'OutcomeReported'> = {
        type: 'OutcomeReported',
        data: { proposal, history: historyOf(proposal, proposalEvents), outcome },
        content:
          detail === undefined ? undefined : { detail: withoutSecretsOfCall(batch, proposalEvents, detail) },
      };
      if (earlier) return eventsUpTo(proposalEvents, checkSameInput(batch, earlier, payload));
      const reported = mayRepeat ? findEvent(proposalEvents, 'OutcomeReported') : undefined;
      if (reported?.actor === actor && isSameInput(batch, reported, payload)) return proposalEvents;
      batch.record(actor, withRequestKey(payload, requestKey));
      return batch.eventsOf(proposal);
    },
  });
}

/** A tool's error often quotes the password that it was given. */
function withoutSecretsOfCall(batch: Batch, proposalEvents: LedgerEvent[], detail: Json): Json {
  const { data, content, erased } = requireEvent(proposalEvents, 'ProposalSubmitted');
  if (erased === 'dropped' || !(data.secrets ?? erased)) return detail;
  return batch.redactor().about(content.args, detail);
}
