import type { ProposalInput, Refusal as RefusalView } from '@docket/contract';
import { findEvent, requireEvent } from '@docket/events';
import { command, query } from '../../core/bus/declare';
import { Refusals } from '../../core/config/refusals';
import { withoutNulls } from '../../core/reading/inputs';
import { loadWithin, memoryOfViews } from '../../core/reading/load-within';
import { toPosition } from '../../core/reading/paging';
import { checkWait, Waits } from '../../core/reading/waits';
import type { Caller } from '../../core/workspaces/caller';
import { eventsUpTo } from '../../core/writing/first-result';
import { awaitProposal } from './await-proposal';
import { proposalsByRequest } from './by-request';
import { claim, type ClaimResult } from './claim';
import { confirm, delegateConfirmation } from './confirm';
import { reportOutcome } from './outcome';
import { loadProposals, proposalView, type ProposalView } from './proposal-view';
import { propose, proposeAndWait, type StandIn } from './propose';
import { findProposals, type ProposalPage } from './search-proposals';

interface Result {
  proposal?: ProposalView;
  error?: RefusalView;
  repeated: boolean;
}

export const ProposalQuery = query('proposal', {
  roles: ['OPERATOR', 'AUDITOR', 'REVIEWER', 'AGENT', 'MONITOR'],
  inject: [Waits],
  async run(caller, { id, waitMs }, waits): Promise<ProposalView | undefined> {
    const [position, wait] = [toPosition(id), checkWait(waitMs)];
    const [found] =
      position === undefined
        ? []
        : await loadWithin(caller, () => loadProposals(caller, [position]), { sizeOf: memoryOfViews });
    return found?.status === 'PENDING' && wait > 0 ? awaitProposal(waits, caller, found, wait) : found;
  },
});

export const ProposalsQuery = query('proposals', {
  roles: ['OPERATOR', 'AUDITOR', 'REVIEWER', 'AGENT', 'MONITOR'],
  run(caller, args): Promise<ProposalPage> {
    return findProposals(caller, args.where ?? {}, args);
  },
});

export const ProposalsByRequestQuery = query('proposalsByRequest', {
  roles: ['OPERATOR', 'AGENT'],
  reads: { keepsFilter: false },
  run: (caller, { requestIds }): Promise<ProposalView[]> => proposalsByRequest(caller, requestIds),
});

export const ProposeCommand = command('propose', {
  records: 'ProposalSubmitted',
  inject: [Waits],
  async run(caller, { input, waitMs }, waits): Promise<ProposalView> {
    return viewOrRefusal(await proposeAndWait(waits, caller, withoutNulls(input), checkWait(waitMs)), caller);
  },
});

export const ProposeManyCommand = command('proposeMany', {
  records: 'ProposalSubmitted',
  count: ({ inputs }) => inputs.length,
  inject: [Refusals],
  run(caller, { inputs }, refusals): Promise<Result[]> {
    return proposeEach(refusals, caller, inputs);
  },
});

export const ImportCallsCommand = command('importCalls', {
  records: 'ProposalSubmitted',
  roles: ['OPERATOR'],
  count: ({ inputs }) => inputs.length,
  inject: [Refusals],
  run(caller, { agent, inputs }, refusals): Promise<Result[]> {
    return proposeEach(refusals, caller, inputs, { agent, imported: true });
  },
});

export const ClaimCommand = command('claim', {
  records: 'CallClaimed',
  async run(caller, { proposal: id, claimId }): Promise<ProposalView> {
    const { proposalEvents, refusal } = await claim(caller, id, claimId ?? undefined);
    if (refusal) throw refusal;
    return proposalView(eventsUpTo(proposalEvents, requireEvent(proposalEvents, 'CallClaimed')), caller);
  },
});

export const ReportOutcomeCommand = command('reportOutcome', {
  records: 'OutcomeReported',
  async run(caller, args): Promise<ProposalView> {
    const { proposal, ...report } = withoutNulls(args);
    // A tool may well return null.
    return proposalView(await reportOutcome(caller, proposal, { ...report, result: args.result }), caller);
  },
});

export const ConfirmCommand = command('confirm', {
  records: 'ProposalConfirmed',
  async run(caller, { proposal, approve }): Promise<ProposalView> {
    return proposalView(await confirm(caller, proposal, approve), caller);
  },
});

export const DelegateConfirmationCommand = command('delegateConfirmation', {
  records: 'ConfirmationDelegated',
  async run(caller, { proposal }): Promise<ProposalView> {
    return proposalView(await delegateConfirmation(caller, proposal), caller);
  },
});

/** A proposal's `claimed` means by anyone, so a request that was refused the claim must never see it true. */
function viewOrRefusal({ proposalEvents, refusal }: ClaimResult, caller: Caller): ProposalView {
  if (refusal && findEvent(proposalEvents, 'CallClaimed')) throw refusal;
  return proposalView(proposalEvents, caller);
}

/** Each joins the sequencer's queue before anything waits, which keeps their order. */
function proposeEach(
  refusals: Refusals,
  caller: Caller,
  inputs: ProposalInput[],
  standIn?: StandIn,
): Promise<Result[]> {
  return Promise.all(
    inputs.map(async (input, index): Promise<Result> => {
      const { retryId } = caller;
      const sender = retryId === undefined ? caller : { ...caller, retryId: `${index}/${retryId}` };
      try {
        const proposed = await propose(sender, withoutNulls(input), standIn);
        return { proposal: viewOrRefusal(proposed, caller), repeated: proposed.repeated };
      } catch (error) {
        const { code, message } = refusals.of(error);
        return { error: { code, message }, repeated: false };
      }
    }),
  );
}
