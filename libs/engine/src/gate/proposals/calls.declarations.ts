// The short way to gate a tool call. In these answers `claimed` means by this request, and not by anyone.
import type { Call, CallBody, ClaimBody, ConfirmBody, OutcomeBody, ProposedCall } from '@docket/contract';
import { findEvent, Refusal, requireEvent, type LedgerEvent } from '@docket/events';
import type { Json } from '@docket/json';
import { recordsMessages } from '@docket/kernel';
import { command, query } from '../../core/bus/declare';
import { withoutNulls } from '../../core/reading/inputs';
import { loadWithin } from '../../core/reading/load-within';
import { toPosition } from '../../core/reading/paging';
import { checkWait, Waits } from '../../core/reading/waits';
import type { Caller } from '../../core/workspaces/caller';
import { awaitDecision } from './await-proposal';
import { callView, isCall } from './call-view';
import { claim, claimAfterwards, claimKeyOf, isClaimable, ownProposalAt } from './claim';
import { confirm, delegateConfirmation } from './confirm';
import { reportOutcome } from './outcome';
import { proposeAndWait } from './propose';
import { stepProposal } from './step-proposal';
import { visibilityOf } from './visibility';

interface Named {
  id: string;
}

export const ProposeCallCommand = command('proposeCall', {
  records: 'ProposalSubmitted',
  inject: [Waits],
  async run(caller, body: CallBody, waits): Promise<ProposedCall> {
    if (body.messagesWithheld && (await caller.workspace.ledger.read(recordsMessages, caller.principal.id)))
      throw new Refusal(
        'CONFLICT',
        'The policy now asks for messages. Record those that were withheld first.',
      );
    const proposed = await proposeAndWait(waits, caller, withoutNulls(body), checkWait(body.waitMs));
    const { data, content } = requireEvent(proposed.proposalEvents, 'ProposalSubmitted');
    const recorded = { tool: data.tool ?? content.tool ?? null, args: content.args ?? null };
    return Object.assign(callView(proposed, caller), recorded);
  },
});

export const CallQuery = query('call', {
  roles: ['OPERATOR', 'AUDITOR', 'REVIEWER', 'AGENT'],
  inject: [Waits],
  async run(caller, { id, waitMs }: Named & { waitMs?: number }, waits): Promise<Call> {
    const [position, wait] = [toPosition(id), checkWait(waitMs)];
    if (position === undefined) throw noSuchCall(id);
    const { history } = caller.workspace.ledger;
    const found = await loadWithin(caller, async () =>
      (await history.eventsOf([position], caller.size)).get(position),
    );
    if (!found || !isCall(found) || (visibilityOf(found, caller) ?? 'monitor') === 'monitor')
      throw noSuchCall(id);
    const isWaiting = wait > 0 && !findEvent(found, 'ProposalDecided');
    return unclaimed(isWaiting ? await awaitDecision(waits, caller, found, wait) : found, caller);
  },
});

export const ClaimCallCommand = command('claimCall', {
  records: 'CallClaimed',
  async run(caller, { id, claimId }: Named & ClaimBody): Promise<Call> {
    const result = await claim(caller, id, claimId);
    const { proposalEvents, refusal } = result;
    if (!isCall(proposalEvents)) throw noSuchCall(id);
    if (!isClaimable(proposalEvents)) return unclaimed(proposalEvents, caller);
    // A denial is an answer, and so is a claim that is another's or that no longer holds.
    const isAnswer =
      findEvent(proposalEvents, 'ProposalDecided')?.data.status === 'DENIED' ||
      findEvent(proposalEvents, 'CallClaimed');
    if (refusal && !isAnswer) throw refusal;
    return callView(result, caller);
  },
});

export const ConfirmCallCommand = command('confirmCall', {
  records: 'ProposalConfirmed',
  async run(caller, { id, approve, claimId }: Named & ConfirmBody): Promise<Call> {
    const claimKey = typeof claimId === 'string' ? claimKeyOf(caller, claimId) : undefined;
    const proposalEvents = await confirm(caller, id, approve, (events) => {
      if (!isCall(events)) throw noSuchCall(id);
    });
    if (claimKey === undefined || !approve) return unclaimed(proposalEvents, caller);
    return callView(await claimAfterwards(caller, ownProposalAt(id), claimKey), caller);
  },
});

export const DelegateCallCommand = command('delegateCall', {
  records: 'ConfirmationDelegated',
  async run(caller, { id, claimId }: Named & ClaimBody): Promise<Call> {
    const claimKey = claimKeyOf(caller, claimId);
    await delegateConfirmation(caller, id);
    return callView(await claimAfterwards(caller, ownProposalAt(id), claimKey), caller);
  },
});

export const ReportCallCommand = command('reportCall', {
  records: 'OutcomeReported',
  async run(
    caller,
    { id, outcome, detail, result, resultCut, confirmed }: Named & OutcomeBody,
  ): Promise<Call> {
    const report = {
      outcome,
      detail: (detail ?? undefined) as Json | undefined,
      result: result as Json | undefined,
      resultCut: resultCut ?? false,
      confirmed: confirmed ?? undefined,
      mayRepeat: true,
    };
    return unclaimed(await reportOutcome(caller, id, report), caller);
  },
});

export const WithdrawCallCommand = command('withdrawCall', {
  records: 'ProposalWithdrawn',
  async run(caller, { id }: Named): Promise<Call> {
    const proposalEvents = await stepProposal(caller, id, {
      payload(proposal, events) {
        if (!isCall(events)) throw noSuchCall(id);
        return { type: 'ProposalWithdrawn', data: { proposal } };
      },
      isDone: (events) => findEvent(events, 'ProposalWithdrawn')?.actor === caller.principal.id,
    });
    return unclaimed(proposalEvents, caller);
  },
});

function unclaimed(proposalEvents: LedgerEvent[], caller: Caller): Call {
  return callView({ proposalEvents, claimed: false }, caller);
}

function noSuchCall(id: string): Refusal {
  return new Refusal('NOT_FOUND', `There is no call ${JSON.stringify(id)} that you may see.`);
}
