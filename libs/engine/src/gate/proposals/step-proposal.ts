import { findEvent, Refusal, type LedgerEvent, type Payload } from '@docket/events';
import { authorize } from '@docket/kernel';
import { toPosition } from '../../core/reading/paging';
import { explainRefusal } from '../../core/sentences/conflicts';
import { currentPrincipal, type Caller } from '../../core/workspaces/caller';
import { eventsUpTo } from '../../core/writing/first-result';
import { checkSameInput, headerKey, submitAs, withRequestKey } from '../../core/writing/retries';
import { visibilityOf } from './visibility';

type StepType =
  | 'JudgmentGiven'
  | 'ProposalReviewed'
  | 'ProposalConfirmed'
  | 'ConfirmationDelegated'
  | 'ProposalWithdrawn'
  | 'ProposalLabelled';

const WHILE_PENDING: readonly string[] = [
  'ProposalReviewed',
  'ProposalConfirmed',
  'ConfirmationDelegated',
  'ProposalWithdrawn',
];

export interface Step {
  payload(proposal: number, proposalEvents: LedgerEvent[]): Payload<StepType>;
  /** The kernel keeps no history, so the proposal's events often give a clearer reason to refuse. */
  check?(proposalEvents: LedgerEvent[], time: string): void;
  /** For a step that may be repeated with no Idempotency-Key. */
  isDone?(proposalEvents: LedgerEvent[]): boolean;
}

export function noSuchProposal(id: string): Refusal {
  return new Refusal(
    'NOT_FOUND',
    `There is no proposal ${JSON.stringify(id)} that was made by you or put to you.`,
  );
}

/** Anything said about a proposal in a tier. Gives its events up to that step. */
export function stepProposal(caller: Caller, id: string, step: Step): Promise<LedgerEvent[]> {
  const proposal = toPosition(id);
  if (proposal === undefined) throw noSuchProposal(id);
  const requestKey = headerKey(caller);
  const actor = caller.principal.id;
  return submitAs(caller, {
    requestKey,
    eventsOf: proposal,
    run(batch, earlier) {
      const proposalEvents = batch.eventsOf(proposal);
      if (!visibilityOf(proposalEvents, { ...caller, principal: currentPrincipal(batch.state, caller) }))
        throw noSuchProposal(id);
      const payload = step.payload(proposal, proposalEvents);
      authorize(batch.state, actor, payload.type);
      if (earlier) return eventsUpTo(proposalEvents, checkSameInput(batch, earlier, payload));
      if (step.isDone?.(proposalEvents)) return proposalEvents;
      step.check?.(proposalEvents, batch.time);
      if (WHILE_PENDING.includes(payload.type)) refuseIfDecided(proposalEvents);
      batch.record(actor, withRequestKey(payload, requestKey));
      return batch.eventsOf(proposal);
    },
  }).catch((error: unknown) => explainRefusal(caller, error));
}

/** The kernel has forgotten a decided proposal, so it could not say who was first. */
function refuseIfDecided(proposalEvents: LedgerEvent[]): void {
  const decided = findEvent(proposalEvents, 'ProposalDecided');
  if (!decided) return;
  const { proposal, status } = decided.data;
  const act = proposalEvents.find(
    ({ type, position }) => position === decided.cause && WHILE_PENDING.includes(type),
  );
  // An approval is checked again as it commits.
  const isOverruled = act && 'approve' in act.data && act.data.approve && status === 'DENIED';
  throw new Refusal(
    'CONFLICT',
    `Proposal ${proposal} is not pending: it is already ${status.toLowerCase()}.`,
    {
      changes: (act ? [act, ...(isOverruled ? [decided] : [])] : [decided]).map(({ position }) => position),
    },
  );
}
