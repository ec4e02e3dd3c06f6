import type { Judgment } from '@docket/contract';
import { findEvent, lastDeadline, Refusal, type LedgerEvent } from '@docket/events';
import { command, query, subscription } from '../../core/bus/declare';
import { Feeds } from '../../core/reading/feeds';
import { withoutNulls } from '../../core/reading/inputs';
import { pageSize, toPosition } from '../../core/reading/paging';
import { TOPICS } from '../../core/reading/topics';
import { checkWait, MAX_WAIT_MS, Waits } from '../../core/reading/waits';
import type { Caller } from '../../core/workspaces/caller';
import {
  judgmentView,
  leafHashAt,
  proposalView,
  type ProposalView,
} from '../../gate/proposals/proposal-view';
import { propose } from '../../gate/proposals/propose';
import { noSuchProposal, stepProposal } from '../../gate/proposals/step-proposal';
import { openTo, refuseIfHidden } from '../../gate/proposals/visibility';
import { checkCursor, readAssignments, type Assignments, type AssignmentView } from './assignments';

const FEED_PAGE = 25;

export const AssignmentsQuery = query('assignments', {
  roles: ['MONITOR'],
  inject: [Waits],
  async run(caller, args, waits): Promise<Assignments> {
    const [after, most] = [args.after ?? -1, pageSize({ first: args.first }, caller.workspace.limits)];
    const waitMs = checkWait(args.waitMs);
    await checkCursor(caller, after);
    await awaitWork(waits, caller, after, waitMs, caller.whenGone?.());
    return readAssignments(caller, after, most);
  },
});

export const AssignmentsSubscription = subscription('assignments', {
  roles: ['MONITOR'],
  inject: [Waits, Feeds],
  async run(caller, args, waits, feeds): Promise<AsyncIterableIterator<AssignmentView>> {
    await checkCursor(caller, args.after ?? -1);
    return feeds.open(caller, (signal) => everyAssignment(waits, feeds, caller, args.after ?? -1, signal));
  },
});

export const JudgeCommand = command('judge', {
  records: 'JudgmentGiven',
  async run(caller, args): Promise<Judgment | undefined> {
    const { proposal: id, rationale, ...said } = withoutNulls(args);
    const position = toPosition(id);
    const leafHash = position === undefined ? undefined : await leafHashAt(caller, position);
    if (leafHash === undefined) throw noSuchProposal(id);
    const monitor = caller.principal.id;
    const proposalEvents = await stepProposal(caller, id, {
      payload: (proposal) => ({
        type: 'JudgmentGiven',
        data: { proposal, ...said, leafHash },
        content: rationale === undefined ? undefined : { rationale },
      }),
      check(earlier, time) {
        checkMayJudge(monitor, id, earlier, time);
        refuseIfHidden(earlier, caller);
      },
    });
    const judgment = judgmentBy(monitor, proposalEvents);
    return judgment && judgmentView(judgment);
  },
});

export const WithdrawCommand = command('withdraw', {
  records: 'ProposalWithdrawn',
  async run(caller, { proposal: id }): Promise<ProposalView> {
    const proposalEvents = await stepProposal(caller, id, {
      payload: (proposal) => ({ type: 'ProposalWithdrawn', data: { proposal } }),
    });
    return proposalView(proposalEvents, caller);
  },
});

export const DrillCommand = command('drill', {
  records: 'ProposalSubmitted',
  roles: ['OPERATOR'],
  async run(caller, args): Promise<ProposalView> {
    const { agent, input, ...drill } = withoutNulls(args);
    const request = withoutNulls(input);
    if (request.attempt !== undefined) throw new Refusal('BAD_INPUT', 'A drill belongs to no attempt.');
    const { proposalEvents } = await propose(caller, request, { agent, drill });
    return proposalView(proposalEvents, caller);
  },
});

async function* everyAssignment(
  waits: Waits,
  feeds: Feeds,
  caller: Caller,
  after: number,
  signal: AbortSignal,
): AsyncGenerator<AssignmentView> {
  const { workspace, memory } = caller;
  const heldBefore = memory?.bytes ?? 0;
  let cursor = after;
  // Apart, so that a page is let go before the wait for the next.
  async function* nextPage(): AsyncGenerator<AssignmentView> {
    const page = await readAssignments(caller, cursor, FEED_PAGE);
    ({ cursor } = page);
    yield* page.nodes;
  }
  while (!signal.aborted && waits.mayWait) {
    yield* nextPage();
    memory?.shrink(memory.bytes - heldBefore);
    await awaitWork(waits, caller, cursor, MAX_WAIT_MS, signal);
    await feeds.takeTurn(workspace);
  }
}

/** Also ends when the monitor's key, roles or standing change, so that it is refused at once. */
function awaitWork(
  waits: Waits,
  { workspace: { ledger }, principal: { id } }: Caller,
  after: number,
  waitMs: number,
  signal?: AbortSignal,
): Promise<void> {
  const before = ledger.unsettledState.principals.get(id);
  return waits.until(
    ledger,
    [TOPICS.putTo(id), TOPICS.principal(id)],
    (state, time) => state.principals.get(id) !== before || openTo(id, state, time, after, 1).length > 0,
    waitMs,
    signal,
  );
}

function judgmentBy(monitor: string, proposalEvents: LedgerEvent[]): LedgerEvent | undefined {
  return proposalEvents.find(({ type, actor }) => type === 'JudgmentGiven' && actor === monitor);
}

function checkMayJudge(monitor: string, id: string, proposalEvents: LedgerEvent[], time: string): void {
  const { tiers = [], invited = [] } = findEvent(proposalEvents, 'ProposalRouted')?.data ?? {};
  if (!invited.includes(monitor)) throw new Refusal('FORBIDDEN', `Proposal ${id} was not put to ${monitor}.`);
  if (judgmentBy(monitor, proposalEvents))
    throw new Refusal('CONFLICT', `${monitor} has already judged proposal ${id}.`);
  const deadline = lastDeadline(tiers, [monitor]) ?? '';
  if (deadline <= time)
    throw new Refusal('CONFLICT', `The deadline for judging proposal ${id} passed at ${deadline}.`);
}
