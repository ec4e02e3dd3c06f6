import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import type { Truth } from '@docket/client';
import {
  Calendar,
  isHiddenFrom,
  labelHistoryOf,
  policyOf,
  previewOf,
  requireTier,
  secondsAfter,
  type Preview,
  type WorkspaceState,
} from '@docket/kernel';
import { CurrentCaller } from '../api/context';
import { withoutNulls } from '../api/inputs';
import { loadPage, pageSize, startPosition, type Page, type PageArgs } from '../api/paging';
import { FeatureResolver } from '../api/resolver';
import type { Caller } from '../core/caller';
import { checkNames } from '../core/known-names';
import { loadProposals, proposalView, type ProposalView } from '../proposals/proposal-view';
import { refuseIfHidden, withoutHidden } from '../proposals/sight';
import { StepProposal } from './step-proposal';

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
  difference: () => Promise<Preview>;
}

type Queue = Page<Item> & { totalCount: number };

@Resolver()
export class ReviewResolver extends FeatureResolver {
  @Query()
  reviewQueue(@CurrentCaller() caller: Caller, @Args() args: QueueArgs): Promise<Queue> {
    return this.queue(caller, args, awaitingReview);
  }

  @Query()
  labelQueue(@CurrentCaller() caller: Caller, @Args() args: QueueArgs): Promise<Queue> {
    return this.queue(caller, args, awaitingLabel);
  }

  @Mutation()
  async review(
    @CurrentCaller() caller: Caller,
    @Args() { proposal: id, approve, reason }: { proposal: string; approve: boolean; reason: string },
  ): Promise<ProposalView> {
    const review = new StepProposal(caller, id, {
      payload: (proposal) => ({ type: 'ProposalReviewed', data: { proposal, approve }, content: { reason } }),
    });
    return proposalView(await this.commands.execute(review), caller);
  }

  @Mutation()
  async label(
    @CurrentCaller() caller: Caller,
    @Args() args: { proposal: string; truth: Truth; unit?: string | null },
  ): Promise<ProposalView> {
    const { proposal: id, ...label } = withoutNulls(args);
    const labelling = new StepProposal(caller, id, {
      payload: (proposal, story) => ({
        type: 'ProposalLabelled',
        data: { proposal, ...label, history: labelHistoryOf(proposal, story) },
      }),
      check: (story) => refuseIfHidden(story, caller),
    });
    return proposalView(await this.commands.execute(labelling), caller);
  }

  /** Without the reader's own proposals and those hidden from it, which are for someone else. */
  private async queue(
    caller: Caller,
    args: QueueArgs,
    list: (state: WorkspaceState) => Entry[],
  ): Promise<Queue> {
    const { tier, agent } = withoutNulls(args);
    await checkNames(caller, { agent });
    const [from, most] = [startPosition(args), pageSize(args, this.settings.limits)];
    const { wanted, size } = await this.read(caller, undefined, ({ state }) => {
      const listed = list(state).filter((entry) => entry.agent !== caller.principal.id);
      // A tier that has left the policy may still have proposals waiting.
      if (tier !== undefined && !listed.some(({ tiers }) => tiers.includes(tier))) requireTier(state, tier);
      const isWanted = (entry: Entry): boolean =>
        (agent ?? entry.agent) === entry.agent && (tier === undefined || entry.tiers.includes(tier));
      return { size: state.size, wanted: listed.filter(isWanted) };
    });
    const shown = await withoutHidden({ ...caller, size }, wanted);
    const entries = new Map(shown.map((entry) => [entry.position, entry]));
    const positions = [...entries.keys()].filter((position) => position >= from).sort((a, b) => a - b);
    const page = await loadPage(caller, positions, most, async (part) =>
      (await loadProposals({ ...caller, size }, part)).map((proposal) => ({
        ...(entries.get(proposal.position) as Entry),
        proposal,
        bytes: proposal.bytes,
        difference: () =>
          this.read(caller, undefined, ({ state, time }) =>
            previewFor(caller, state, proposal.position, time),
          ),
      })),
    );
    return { ...page, totalCount: entries.size };
  }
}

/** The tree may have changed since the queue was read, so that the difference would now show a denied place. */
function previewFor({ principal }: Caller, state: WorkspaceState, proposal: number, time: string): Preview {
  const submitted = state.undecided.get(proposal);
  return submitted && isHiddenFrom(state, principal, submitted, time)
    ? { changes: [], changeCount: 0, stale: false }
    : previewOf(state, proposal);
}

function awaitingReview(state: WorkspaceState): Entry[] {
  return state.pending.all().flatMap(({ id, agent, tiers, wait }) => {
    if (!wait?.isInReview || wait.deadline === undefined) return [];
    const asking = tiers.filter(({ reviewSeconds }) => reviewSeconds !== undefined).map(({ name }) => name);
    return { position: id, agent, tiers: asking, deadline: Calendar.of(state).dateOf(wait.deadline) };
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
