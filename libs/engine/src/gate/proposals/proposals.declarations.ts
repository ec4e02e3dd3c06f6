import type { ProposalInput, Refusal as RefusalView } from '@docket/contract';
import { refuseUnfitValue } from '@docket/kernel';
import { command, query } from '../../core/bus/declare';
import { Refusals } from '../../core/config/refusals';
import { withoutNulls } from '../../core/reading/inputs';
import { toPosition, type Page } from '../../core/reading/paging';
import { checkWait, Waits } from '../../core/reading/waits';
import type { Caller } from '../../core/workspaces/caller';
import { awaitProposal } from './await-proposal';
import { followUp } from './follow-up';
import { loadProposals, proposalView, type ProposalView } from './proposal-view';
import { propose, type StandIn } from './propose';
import { findProposals } from './search-proposals';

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
    const [found] = position === undefined ? [] : await loadProposals(caller, [position]);
    return found && whenDecided(waits, caller, found, wait);
  },
});

export const ProposalsQuery = query('proposals', {
  roles: ['OPERATOR', 'AUDITOR', 'REVIEWER', 'AGENT', 'MONITOR'],
  run(caller, args): Promise<Page<ProposalView>> {
    return findProposals(caller, args.where ?? {}, args);
  },
});

export const ProposeCommand = command('propose', {
  records: 'ProposalSubmitted',
  inject: [Waits],
  async run(caller, { input, waitMs }, waits): Promise<ProposalView> {
    const wait = checkWait(waitMs);
    const { proposalEvents } = await propose(caller, withoutNulls(input));
    return whenDecided(waits, caller, proposalView(proposalEvents, caller), wait);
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
  async run(caller, { proposal: id }): Promise<ProposalView> {
    return proposalView(await followUp(caller, id), caller);
  },
});

export const ReportOutcomeCommand = command('reportOutcome', {
  records: 'OutcomeReported',
  async run(caller, args): Promise<ProposalView> {
    const { proposal, outcome, detail } = withoutNulls(args);
    refuseUnfitValue('detail', detail, caller.workspace.limits.jsonDepth);
    return proposalView(await followUp(caller, proposal, { outcome, detail }), caller);
  },
});

function whenDecided(
  waits: Waits,
  caller: Caller,
  proposal: ProposalView,
  waitMs: number,
): ProposalView | Promise<ProposalView> {
  const isWaiting = proposal.status === 'PENDING' && waitMs > 0;
  return isWaiting ? awaitProposal(waits, caller, proposal, waitMs) : proposal;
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
        const { proposalEvents, repeated } = await propose(sender, withoutNulls(input), standIn);
        return { proposal: proposalView(proposalEvents, caller), repeated };
      } catch (error) {
        const { code, message } = refusals.of(error);
        return { error: { code, message }, repeated: false };
      }
    }),
  );
}
