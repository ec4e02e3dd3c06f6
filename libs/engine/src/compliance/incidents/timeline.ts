import type { Redecision, TimelineStep, TimelineStepConnection } from '@docket/contract';
import {
  decodeEvent,
  isTreeOrder,
  Refusal,
  storedSize,
  type LedgerEvent,
  type StoredEvent,
} from '@docket/events';
import { parsePointer, type Json, type Path } from '@docket/json';
import {
  evolve,
  isLeftOut,
  Replayer,
  TreeLeftOutError,
  type ReplayTally,
  type WorkspaceState,
} from '@docket/kernel';
import type { History, WantedTrees } from '@docket/ledger';
import { storedEventView, type EventView } from '../../core/reading/event-view';
import { startPosition, type PageArgs } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';
import { describeEvent, kindOf } from './describe-event';
import type { IncidentRecord } from './incident-view';
import { leafOf } from './leaves';
import { findSteps } from './steps';
import { watchTree } from './tree-step';
import { contentOf } from '../../core/sentences/words';

/** A page of large steps ends early, once it holds this much. */
const MAX_PAGE_BYTES = 8 * 1024 * 1024;
/** How often a walk starts again with one more tree, before it takes them all. */
const MAX_MISSED_TREES = 2;

type Step = Omit<TimelineStep, 'event' | 'inScope'> & { event: EventView };
export type Timeline = Omit<TimelineStepConnection, 'nodes'> & {
  nodes: (Step & Pick<TimelineStep, 'inScope'>)[];
};

export interface TimelineArgs extends PageArgs {
  tree?: string | null;
  path?: string | null;
  skip?: number | null;
}

export async function readTimeline(
  caller: Caller,
  incidentRecord: IncidentRecord,
  count: number,
  args: TimelineArgs,
): Promise<Timeline> {
  const { workspace, size } = caller;
  const from = startPosition(args);
  const [tree, path] = [args.tree ?? undefined, parsePointer(args.path ?? '')];
  if (!path) throw new Refusal('BAD_INPUT', '"path" must be a JSON Pointer, such as /invoices/7.');
  if (tree !== undefined && !workspace.ledger.unsettledState.trees.has(tree))
    throw new Refusal('NOT_FOUND', `There is no tree ${JSON.stringify(tree)}.`);

  return workspace.pastReads.run(caller.principal.id, async () => {
    const pace = caller.workspace.pacer.begin();
    const steps = await findSteps(workspace, incidentRecord, size, pace);
    const all = await steps.all();
    const rest = all.filter((position) => position >= from).slice(args.skip ?? 0);
    const walked = await workspace.ledger.history.consistently(() =>
      new TimelineWalk(caller, caller.workspace.snapshotEveryEvents, tree, path, pace).through(
        rest.slice(0, count),
      ),
    );
    const inScope = new Set(steps.inScope);
    const nodes = walked.map((step) => ({ ...step, inScope: inScope.has(step.position) }));
    const pageInfo = {
      hasNextPage: rest.length > nodes.length,
      endCursor: nodes.at(-1)?.position.toString(),
    };
    return { nodes, totalCount: all.length, offset: all.length - rest.length, pageInfo };
  });
}

/** Carries one past state from step to step, deciding again the commands that the steps belong to. */
class TimelineWalk {
  private state: WorkspaceState | undefined;
  private trees: WantedTrees = [];
  private bytes = 0;

  constructor(
    private readonly caller: Caller,
    private readonly snapshotEveryEvents: number,
    private readonly tree: string | undefined,
    private readonly path: Path,
    private readonly pace: () => Promise<void>,
  ) {}

  /** It loads the trees that the steps show. Deciding a step again may turn out to need another. */
  async through(positions: number[]): Promise<Step[]> {
    const { history } = this.caller.workspace.ledger;
    const names = new Set(this.tree === undefined ? [] : [this.tree]);
    for (const position of positions) {
      const name = await treeNamedAt(history, position);
      if (name !== undefined) names.add(name);
    }
    for (let missed = 0; ; missed++) {
      [this.state, this.bytes, this.trees] = [undefined, 0, missed > MAX_MISSED_TREES ? 'all' : [...names]];
      try {
        return await this.walk(positions);
      } catch (error) {
        if (!(error instanceof TreeLeftOutError)) throw error;
        names.add(error.tree);
      }
    }
  }

  private async walk(positions: number[]): Promise<Step[]> {
    const steps: Step[] = [];
    const wanted = new Set(positions);
    for (const position of positions) {
      if (this.bytes >= MAX_PAGE_BYTES) break;
      if (position >= (this.state?.size ?? 0)) steps.push(...(await this.replayCommandOf(position, wanted)));
    }
    return steps;
  }

  private async replayCommandOf(position: number, wanted: Set<number>): Promise<Step[]> {
    const { history } = this.caller.workspace.ledger;
    const [cause = position] = (await history.readAt([position])).map((stored) => leafOf(stored).cause);
    const state = await this.foldUpTo(cause);
    const replayer = new Replayer(state);
    const steps: Omit<Step, 'redecision'>[] = [];
    for await (const stored of this.commandAt(cause)) {
      const event = decodeEvent(stored);
      requireTreeBehind(state, event);
      const complete = wanted.has(event.position) ? await this.beginStep(state, stored, event) : undefined;
      replayer.feed(event);
      if (complete) steps.push(complete());
      await this.pace();
    }
    replayer.finish();
    return steps.map((step) => ({ ...step, redecision: redecisionOf(replayer.tally) }));
  }

  /** An input and its conclusions. Most have few, and a halt may have very many. */
  private async *commandAt(cause: number): AsyncGenerator<StoredEvent> {
    const { workspace, size } = this.caller;
    for (let [from, count] = [cause, 4]; from < size; [from, count] = [from + count, 4 * count]) {
      for await (const page of workspace.ledger.history.scan(from, Math.min(size, from + count))) {
        for (const stored of page) {
          if ((leafOf(stored).cause ?? stored.position) !== cause) return;
          yield stored;
        }
      }
    }
  }

  /** Across a long gap, a snapshot is nearer than the last step. */
  private async foldUpTo(size: number): Promise<WorkspaceState> {
    const { history } = this.caller.workspace.ledger;
    if (!this.state || size - this.state.size > 2 * this.snapshotEveryEvents)
      this.state = await history.stateAt(size, this.trees);
    for await (const page of history.scan(this.state.size, size)) {
      for (const stored of page) evolve(this.state, decodeEvent(stored));
      await this.pace();
    }
    return this.state;
  }

  private async beginStep(
    state: WorkspaceState,
    stored: StoredEvent,
    event: LedgerEvent,
  ): Promise<() => Omit<Step, 'redecision'>> {
    const { name = this.tree, patch } = await this.treeOf(event);
    const watched = name === undefined ? undefined : watchTree(state, name, this.path, patch);
    return () => {
      const tree = watched?.();
      this.bytes += storedSize(stored) + JSON.stringify(tree ?? null).length;
      const { position, time } = event;
      const view = storedEventView(stored, this.caller);
      return {
        position,
        time,
        kind: kindOf(event),
        summary: describeEvent(event, this.caller),
        event: view,
        tree,
      };
    };
  }

  /** The tree that an event concerns, and the patch that it applies there. */
  private async treeOf(event: LedgerEvent): Promise<{ name?: string; patch?: Json }> {
    if (event.type === 'ScopeRestored' || isTreeOrder(event))
      return { name: event.data.tree, patch: event.content.patch };
    const [submitted] =
      'proposal' in event.data
        ? (await this.caller.workspace.ledger.history.readAt([event.data.proposal])).map(decodeEvent)
        : [event];
    if (submitted?.type !== 'ProposalSubmitted') return {};
    const isApplied =
      event.type === 'ProposalDecided' && event.data.status === 'APPROVED' && !event.data.drill;
    return {
      name: submitted.data.tree,
      patch: isApplied ? (contentOf(submitted, 'patch') as Json) : undefined,
    };
  }
}

/** From leaves alone: that of the event, or of its proposal. */
async function treeNamedAt(history: History, position: number): Promise<string | undefined> {
  const data = (await history.leafAt(position)).data as { tree?: string; proposal?: number };
  return data.tree ?? (data.proposal === undefined ? undefined : treeNamedAt(history, data.proposal));
}

/** Whether a pending patch or an attempt's scope was written over is known only by folding its tree. */
function requireTreeBehind(state: WorkspaceState, { data }: LedgerEvent): void {
  const { proposal = -1, attempt = -1 } = data as { proposal?: number; attempt?: number };
  for (const name of [state.undecided.get(proposal)?.data.tree, state.attempts.get(attempt)?.scope?.tree])
    if (name !== undefined && isLeftOut(state, name)) throw new TreeLeftOutError(name);
}

function redecisionOf({ diverged, divergedInputs, erased }: ReplayTally): Redecision {
  if (diverged + divergedInputs > 0) return 'DIVERGED';
  return erased > 0 ? 'ERASED' : 'MATCHED';
}
