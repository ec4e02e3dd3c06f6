import type { Call } from '@docket/contract';
import { findEvent, reasonsOf, requireEvent, type LedgerEvent } from '@docket/events';
import { recordsResultOf } from '@docket/kernel';
import type { Caller } from '../../core/workspaces/caller';
import type { ClaimResult } from './claim';
import { awaitsOf, deadlineOf } from './waiting-view';

/** The short answer about a tool call, for its proposer or for someone who may see every proposal. */
export function callView({ proposalEvents, claimed, refusal }: ClaimResult, caller: Caller): Call {
  const { position, data, content } = requireEvent(proposalEvents, 'ProposalSubmitted');
  const decided = findEvent(proposalEvents, 'ProposalDecided');
  const deadline = decided ? undefined : deadlineOf(proposalEvents, caller);
  return {
    id: String(position),
    status: decided?.data.status ?? 'PENDING',
    code: decided?.data.code ?? null,
    explanation: decided?.content?.explanation ?? null,
    reasons: (decided ? reasonsOf(decided, 'proposer', proposalEvents) : []).map(
      ({ stage, rule = null, path = null, message = null }) => ({ stage, rule, path, message }),
    ),
    awaits: awaitsOf(proposalEvents, caller),
    recordsResult: recordsResultOf(caller.workspace.ledger.unsettledState, data.tool ?? ''),
    confirmationDelegated: decided?.data.delegation !== undefined,
    claimed,
    claimRefusal: refusal ? { code: refusal.code, message: refusal.message } : null,
    shadow: decided?.data.shadow ?? false,
    deadline: deadline === undefined ? null : caller.workspace.ledger.calendar.dateOf(deadline),
    outcome: findEvent(proposalEvents, 'OutcomeReported')?.data.outcome ?? null,
    requestId: content.requestId ?? null,
  };
}

/** A malformed call counts, and anything that names a tree or holds a patch does not. */
export function isCall(proposalEvents: LedgerEvent[]): boolean {
  const submitted = findEvent(proposalEvents, 'ProposalSubmitted');
  return (
    !!submitted && (submitted.data.tree ?? submitted.content.tree ?? submitted.content.patch) === undefined
  );
}
