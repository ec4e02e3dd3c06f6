import { Inject } from '@nestjs/common';
import { Args, Mutation, Query, Resolver, Subscription } from '@nestjs/graphql';
import type { Judgment, ProposalInput, Truth, Verdict } from '@docket/client';
import { findEvent, Refusal, type LedgerEvent } from '@docket/events';
import { lastDeadline } from '@docket/kernel';
import { CurrentCaller } from '../api/context';
import { withoutNulls } from '../api/inputs';
import { pageSize, toPosition } from '../api/paging';
import { FeatureResolver } from '../api/resolver';
import type { Caller } from '../core/caller';
import { Feeds } from '../core/feeds';
import { checkWait, MAX_WAIT_MS, Waits } from '../core/waits';
import { judgmentView, leafHashAt, proposalView, type ProposalView } from '../proposals/proposal-view';
import { Propose } from '../proposals/propose';
import { refuseIfHidden } from '../proposals/sight';
import { checkCursor, openTo, readAssignments, type Assignments, type AssignmentView } from './assignments';
import { noSuchProposal, StepProposal } from './step-proposal';

const FEED_PAGE = 25;

interface JudgeArgs {
  proposal: string;
  verdict: Verdict;
  score?: number | null;
  rationale?: string | null;
  signature?: string | null;
}

@Resolver()
export class JudgingResolver extends FeatureResolver {
  @Inject(Waits) private readonly waits!: Waits;
  @Inject(Feeds) private readonly feeds!: Feeds;

  @Query()
  async assignments(
    @CurrentCaller() caller: Caller,
    @Args() args: { after?: number | null; first?: number | null; waitMs?: number | null },
  ): Promise<Assignments> {
    const [after, most] = [args.after ?? -1, pageSize({ first: args.first }, this.settings.limits)];
    const waitMs = checkWait(args.waitMs);
    await checkCursor(caller, after);
    await this.awaitWork(caller, after, waitMs);
    return readAssignments(caller, after, most);
  }

  @Subscription('assignments', { resolve: (assignment: AssignmentView) => assignment })
  async follow(
    @CurrentCaller() caller: Caller,
    @Args() args: { after?: number | null },
  ): Promise<AsyncIterableIterator<AssignmentView>> {
    await checkCursor(caller, args.after ?? -1);
    const first = await readAssignments(caller, args.after ?? -1, FEED_PAGE);
    return this.feeds.open(caller, (signal) => this.everyAssignment(caller, first, signal));
  }

  @Mutation()
  async judge(@CurrentCaller() caller: Caller, @Args() args: JudgeArgs): Promise<Judgment | undefined> {
    const { proposal: id, rationale, ...said } = withoutNulls(args);
    const position = toPosition(id);
    const leafHash = position === undefined ? undefined : await leafHashAt(caller, position);
    if (leafHash === undefined) throw noSuchProposal(id);
    const monitor = caller.principal.id;
    const story = await this.commands.execute(
      new StepProposal(caller, id, {
        payload: (proposal) => ({
          type: 'JudgmentGiven',
          data: { proposal, ...said, leafHash },
          content: rationale === undefined ? undefined : { rationale },
        }),
        check(earlier, time) {
          checkMayJudge(monitor, id, earlier, time);
          refuseIfHidden(earlier, caller);
        },
      }),
    );
    const judgment = judgmentBy(monitor, story);
    return judgment && judgmentView(judgment);
  }

  @Mutation()
  async withdraw(@CurrentCaller() caller: Caller, @Args('proposal') id: string): Promise<ProposalView> {
    const withdrawal = new StepProposal(caller, id, {
      payload: (proposal) => ({ type: 'ProposalWithdrawn', data: { proposal } }),
    });
    return proposalView(await this.commands.execute(withdrawal), caller);
  }

  @Mutation()
  async drill(
    @CurrentCaller() caller: Caller,
    @Args() args: { agent: string; input: ProposalInput; truth: Truth; unit?: string | null },
  ): Promise<ProposalView> {
    const { agent, input, ...drill } = withoutNulls(args);
    const request = withoutNulls(input);
    if (request.attempt !== undefined) throw new Refusal('BAD_INPUT', 'A drill belongs to no attempt.');
    const { story } = await this.commands.execute(new Propose(caller, request, { agent, drill }));
    return proposalView(story, caller);
  }

  private async *everyAssignment(
    caller: Caller,
    first: Assignments,
    signal: AbortSignal,
  ): AsyncGenerator<AssignmentView> {
    for (let page = first; !signal.aborted; page = await readAssignments(caller, page.cursor, FEED_PAGE)) {
      yield* page.nodes;
      await this.awaitWork(caller, page.cursor, MAX_WAIT_MS, signal);
      if (!this.waits.mayWait) return;
    }
  }

  /** Also ends when the monitor's key, roles or standing change, so that it is refused at once. */
  private awaitWork(
    { workspace: { ledger }, principal: { id } }: Caller,
    after: number,
    waitMs: number,
    signal?: AbortSignal,
  ): Promise<void> {
    const before = ledger.unsettledState.principals.get(id);
    return this.waits.until(
      ledger,
      (state, time) => state.principals.get(id) !== before || openTo(id, state, time, after, 1).length > 0,
      waitMs,
      signal,
    );
  }
}

function judgmentBy(monitor: string, story: LedgerEvent[]): LedgerEvent | undefined {
  return story.find(({ type, actor }) => type === 'JudgmentGiven' && actor === monitor);
}

function checkMayJudge(monitor: string, id: string, story: LedgerEvent[], time: string): void {
  const { tiers = [], invited = [] } = findEvent(story, 'ProposalRouted')?.data ?? {};
  if (!invited.includes(monitor)) throw new Refusal('FORBIDDEN', `Proposal ${id} was not put to ${monitor}.`);
  if (judgmentBy(monitor, story))
    throw new Refusal('CONFLICT', `${monitor} has already judged proposal ${id}.`);
  const deadline = lastDeadline(tiers, [monitor]) ?? '';
  if (deadline <= time)
    throw new Refusal('CONFLICT', `The deadline for judging proposal ${id} passed at ${deadline}.`);
}
