import {
  Calendar,
  hasRole,
  isInReview,
  labelHistoryOf,
  policyOf,
  requireTier,
  reviewerRefusal,
  secondsAfter,
  type Preview,
  type Principal,
  type WorkspaceState,
} from '@docket/kernel';
import { command, query } from '../../core/bus/declare';
import { withoutNulls } from '../../core/reading/inputs';
import { checkNames } from '../../core/reading/known-names';
import { loadPage, pageSize, startPosition, type Page, type PageArgs } from '../../core/reading/paging';
import { readState } from '../../core/reading/read-state';
import type { Caller } from '../../core/workspaces/caller';
import { refuseIfChanged } from '../../core/writing/versions';
import {
  loadProposals,
  proposalVersion,
  proposalView,
  type ProposalView,
} from '../../gate/proposals/proposal-view';
import { stepProposal } from '../../gate/proposals/step-proposal';
import { refuseIfHidden, withoutHidden } from '../../gate/proposals/visibility';

interface QueueArgs extends PageArgs {
  tier?: string | null;
  agent?: string | null;
}

interface Entry {
  position: number;
  agent: string;
  tiers: readonly string[];
  deadline: string;
}

interface Item extends Entry {
  proposal: ProposalView;
  difference: () => Promise<Omit<Preview, 'applies'>>;
}

type Queue = Page<Item> & { totalCount: number; ids: string[] };

export const ReviewQueueQuery = query('reviewQueue', {
  roles: ['REVIEWER', 'OPERATOR', 'AUDITOR'],
  run(caller, args): Promise<Queue> {
    return queue(caller, args, awaitingReview);
  },
});

export const LabelQueueQuery = query('labelQueue', {
  roles: ['REVIEWER', 'OPERATOR', 'AUDITOR'],
  run(caller, args): Promise<Queue> {
    return queue(caller, args, awaitingLabel);
  },
});

export const ReviewCommand = command('review', {
  records: 'ProposalReviewed',
  async run(caller, { proposal: id, approve, reason }): Promise<ProposalView> {
    const proposalEvents = await stepProposal(caller, id, {
      payload: (proposal) => ({ type: 'ProposalReviewed', data: { proposal, approve }, content: { reason } }),
    });
    return proposalView(proposalEvents, caller);
  },
});

export const LabelCommand = command('label', {
  records: 'ProposalLabelled',
  async run(caller, args): Promise<ProposalView> {
    const { proposal: id, expectedVersion, ...label } = withoutNulls(args);
    const proposalEvents = await stepProposal(caller, id, {
      payload: (proposal, proposalEvents) => ({
        type: 'ProposalLabelled',
        data: { proposal, ...label, history: labelHistoryOf(proposal, proposalEvents) },
      }),
      check(proposalEvents) {
        refuseIfHidden(proposalEvents, caller);
        const version = proposalVersion(proposalEvents);
        if (expectedVersion !== undefined)
          refuseIfChanged(`proposal ${id}`, expectedVersion, version, [version]);
      },
    });
    return proposalView(proposalEvents, caller);
  },
});

/** Without the reader's own proposals and those hidden from it, which are for someone else. */
async function queue(
  caller: Caller,
  args: QueueArgs,
  list: (state: WorkspaceState, reader: Principal) => Entry[],
): Promise<Queue> {
  const { tier, agent } = withoutNulls(args);
  await checkNames(caller, { agent });
  const [from, most] = [startPosition(args), pageSize(args, caller.workspace.limits)];
  const { wanted, size } = await readState(caller, undefined, ({ state }) => {
    const listed = list(state, caller.principal).filter((entry) => entry.agent !== caller.principal.id);
    // A tier that has left the policy may still have proposals waiting.
    if (tier !== undefined && !listed.some(({ tiers }) => tiers.includes(tier))) requireTier(state, tier);
    const isWanted = (entry: Entry): boolean =>
      (agent ?? entry.agent) === entry.agent && (tier === undefined || entry.tiers.includes(tier));
    return { size: state.size, wanted: listed.filter(isWanted) };
  });
  const shown = await withoutHidden({ ...caller, size }, wanted);
  const entries = new Map(shown.map((entry) => [entry.position, entry]));
  const all = [...entries.keys()].sort((a, b) => a - b);
  const positions = all.filter((position) => position >= from);
  const page = await loadPage(caller, positions, most, async (part) =>
    (await loadProposals({ ...caller, size }, part)).map((proposal) => ({
      ...(entries.get(proposal.position) as Entry),
      proposal,
      bytes: proposal.bytes,
      difference: () => pendingDifference(proposal),
    })),
  );
  return { ...page, totalCount: all.length, ids: all.map(String) };
}

async function pendingDifference(proposal: ProposalView): ReturnType<Item['difference']> {
  const found = await proposal.difference();
  return found && !found.stale ? found : { changes: [], changeCount: 0, stale: found !== undefined };
}

/** A reviewer gets those on which they can give a verdict. Operators and auditors get all, to watch the queue. */
function awaitingReview(state: WorkspaceState, reader: Principal): Entry[] {
  const watches = !hasRole(reader, 'REVIEWER');
  return state.pending.all().flatMap((pending) => {
    const { id, agent, tiers, wait } = pending;
    if (!isInReview(pending) || (!watches && reviewerRefusal(state, pending, reader, true))) return [];
    const asking = tiers.filter(({ reviewSeconds }) => reviewSeconds !== undefined).map(({ name }) => name);
    return { position: id, agent, tiers: asking, deadline: Calendar.of(state).dateOf(wait?.deadline ?? '') };
  });
}

function awaitingLabel(state: WorkspaceState): Entry[] {
  return [...state.maturity.allPicks()].flatMap(({ proposal, agent, tiers, drawnAt, truth }) => {
    if (drawnAt === undefined || truth) return [];
    const seconds = Math.min(
      ...tiers.map((name) => policyOf(state).tiers.get(name)?.reviewDeadlineSeconds ?? 0),
    );
    return {
      position: proposal,
      agent,
      tiers,
      deadline: Calendar.of(state).dateOf(secondsAfter(drawnAt, seconds)),
    };
  });
}
