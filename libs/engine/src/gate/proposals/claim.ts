// A claim is the one permit to run a tool. Every way of asking for it, first or again, ends in `claimIn`.
import { findEvent, Refusal, type EventType, type LedgerEvent, type Payload } from '@docket/events';
import { checkStillApproved, decide, historyOf, withSharesTaken } from '@docket/kernel';
import { clockRefusal, type Batch } from '@docket/ledger';
import { toPosition } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';
import {
  checkSameInput,
  headerKey,
  requestKeyFor,
  submitAs,
  withRequestKey,
} from '../../core/writing/retries';

const MAX_CLAIM_ID_LENGTH = 256;
const DECIDING: EventType[] = [
  'ProposalSubmitted',
  'ProposalRouted',
  'RuleJudged',
  'ProposalDecided',
  'BudgetSpent',
];

export interface ClaimResult {
  proposalEvents: LedgerEvent[];
  /** Whether this request holds the permit. */
  claimed: boolean;
  /** Why it does not, if it asked for it. */
  refusal?: Refusal;
}

type Claim = Payload<'CallClaimed'>;

/** What stands for a claimId in the ledger, where a leaf can never be erased. */
export function claimKeyOf({ workspace, principal }: Caller, claimId: string): string {
  if (claimId === '' || claimId.length > MAX_CLAIM_ID_LENGTH)
    throw new Refusal('BAD_INPUT', `A claimId has 1 to ${MAX_CLAIM_ID_LENGTH} characters.`);
  return requestKeyFor(workspace, 'claim', principal.id, claimId);
}

export function ownProposalAt(id: string): number {
  const proposal = toPosition(id);
  if (proposal === undefined) throw new Refusal('NOT_FOUND', `You have no proposal ${JSON.stringify(id)}.`);
  return proposal;
}

/** A claim that is a command of its own. The same claimId, or the same Idempotency-Key, makes it a retry. */
export function claim(caller: Caller, id: string, claimId?: string): Promise<ClaimResult> {
  const proposal = ownProposalAt(id);
  const claimKey = claimId === undefined ? undefined : claimKeyOf(caller, claimId);
  const requestKey = headerKey(caller);
  return submitAs(caller, {
    requestKey,
    eventsOf: proposal,
    run(batch, earlier) {
      const proposalEvents = batch.eventsOf(proposal);
      const payload = withRequestKey(claimOf(proposal, proposalEvents, claimKey), requestKey);
      if (earlier) checkSameInput(batch, earlier, payload);
      const isRetry = earlier !== undefined || isClaimedUnder(proposalEvents, claimKey);
      return claimIn(batch, caller, proposalEvents, payload, isRetry ? 'retry' : 'later');
    },
  });
}

/** Claims in the commit that records the proposal, if it can be claimed by then. */
export function claimAtOnce(
  batch: Batch,
  caller: Caller,
  recorded: LedgerEvent[],
  claimKey: string,
): ClaimResult {
  const proposal = (recorded[0] as LedgerEvent).position;
  const proposalEvents = batch.eventsOf(proposal);
  if (!isClaimable(proposalEvents)) return { proposalEvents, claimed: false };
  const payload = claimOf(proposal, proposalEvents, claimKey);
  // With nothing recorded but the proposal and how it was decided, the gate would only repeat itself.
  const isUntouched = recorded.every(({ type }) => DECIDING.includes(type));
  return claimIn(batch, caller, proposalEvents, payload, isUntouched ? 'untouched' : 'later');
}

/** Claims for a proposal that was sent again, or that had to wait. Its retry id is already the proposal's. */
export function claimAfterwards(
  caller: Caller,
  proposal: number,
  claimKey: string,
  clientGone?: AbortSignal,
): Promise<ClaimResult> {
  return submitAs(caller, {
    requestKey: undefined,
    eventsOf: proposal,
    run(batch) {
      const proposalEvents = batch.eventsOf(proposal);
      if (clientGone?.aborted) throw new Refusal('UNAVAILABLE', 'The connection closed before the claim.');
      if (!isClaimable(proposalEvents)) return { proposalEvents, claimed: false };
      const payload = claimOf(proposal, proposalEvents, claimKey);
      const kind = isClaimedUnder(proposalEvents, claimKey) ? 'retry' : 'later';
      return claimIn(batch, caller, proposalEvents, payload, kind);
    },
  });
}

/** Whether its decision leaves room for a claim. The kernel has the last word. */
export function isClaimable(proposalEvents: LedgerEvent[]): boolean {
  const decision = findEvent(proposalEvents, 'ProposalDecided')?.data;
  return decision?.status === 'APPROVED' || decision?.shadow === true;
}

function claimOf(proposal: number, proposalEvents: LedgerEvent[], claimKey: string | undefined): Claim {
  return { type: 'CallClaimed', data: { proposal, history: historyOf(proposal, proposalEvents), claimKey } };
}

function isClaimedUnder(proposalEvents: LedgerEvent[], claimKey: string | undefined): boolean {
  return claimKey !== undefined && findEvent(proposalEvents, 'CallClaimed')?.data.claimKey === claimKey;
}

/** Throws if the proposal is not the caller's, or if asking again might help. Any other refusal is in the result. */
function claimIn(
  batch: Batch,
  { principal: { id: actor } }: Caller,
  proposalEvents: LedgerEvent[],
  payload: Claim,
  kind: 'untouched' | 'later' | 'retry',
): ClaimResult {
  const { state, time, clock } = batch;
  const { data } = payload;
  try {
    let claim = payload;
    if (kind !== 'untouched') {
      // A retry records nothing and is a permit all the same, so whatever would refuse a first claim voids it.
      if (kind === 'retry' && clock.problem !== undefined) throw clockRefusal(clock.problem);
      const history = kind === 'retry' ? { ...data.history, claimed: data.history.reported } : data.history;
      decide(state, { position: state.size, time, actor, type: 'CallClaimed', data: { ...data, history } });
      claim = withSharesTaken(payload, checkStillApproved(state, proposalEvents, time));
    }
    if (kind !== 'retry') batch.record(actor, claim);
    return { proposalEvents: batch.eventsOf(data.proposal), claimed: true };
  } catch (error) {
    const isOwn = data.history.agent === actor && !data.history.drill;
    if (!(error instanceof Refusal) || error.code === 'UNAVAILABLE' || !isOwn) throw error;
    return { proposalEvents, claimed: false, refusal: error };
  }
}
