import type { MutationInputs, NodeMove } from '@docket/contract';
import {
  badInputAt,
  decodeEvent,
  isInput,
  Refusal,
  requireEvent,
  type InputType,
  type LedgerEvent,
  type Payload,
} from '@docket/events';
import { canonicalJson, parsePointer, type Path } from '@docket/json';
import {
  asApproved,
  movedGrants,
  moveIn,
  planMove,
  stepsOfMove,
  type Move,
  type WorkspaceState,
} from '@docket/kernel';
import type { Steps } from '@docket/ledger';
import { command } from '../../core/bus/declare';
import type { Caller } from '../../core/workspaces/caller';
import { stateBefore } from '../../core/writing/first-result';
import type { Plan, Planner } from '../../core/writing/plan';
import { headerKey, submitAs, withRequestKey } from '../../core/writing/retries';
import { checkPolicyLimits } from '../policy/policy-limits';
import { moveView } from './move-view';

type MoveArgs = MutationInputs['moveNode'];
type MovePlanner = (state: WorkspaceState, time: string) => Steps<Plan & { view: NodeMove }>;

const DROPPED_REASON = 'The reason for which it was first given is no longer kept.';

export const MoveNodeCommand = command('moveNode', {
  records: 'NodeMoved',
  async plan(caller, args): Promise<Planner> {
    const planner = await plannerOf(caller, args);
    // With no difference, or any write within the node would make the request stale.
    return function* (state, time) {
      const { steps, notes } = yield* planner(asApproved(state), time);
      return { steps, notes };
    };
  },
  async run(caller, args): Promise<NodeMove> {
    const planner = await plannerOf(caller, args);
    if (!args.dryRun) return recordMove(caller, args, planner);
    const { ledger } = caller.workspace;
    return (await ledger.readInSteps((state, time) => planner(asApproved(state), time), caller.principal.id))
      .view;
  },
});

async function plannerOf(caller: Caller, args: MoveArgs): Promise<MovePlanner> {
  const { ledger, limits } = caller.workspace;
  const move = { tree: args.tree, from: pathOf(args, 'from'), to: pathOf(args, 'to') };
  const reasons = await reasonsOfGrants(caller, move);
  return function* (state, time) {
    const plan = planMove(state, move, time);
    const steps = stepsOfMove(plan, args.reason, ({ id }) => {
      const reason = reasons.get(id);
      if (reason !== undefined) return reason;
      throw new Refusal('CONFLICT', `Grant ${id} on that node was issued just now. Make a dry run again.`);
    });
    const view = moveView(state, plan);
    if ((args.expectedPlan ?? view.plan) !== view.plan) {
      const problem = `This is no longer the plan ${args.expectedPlan}: other rules would now move with the node.`;
      throw new Refusal('CONFLICT', `${problem} Make a dry run again.`);
    }
    // On a copy of the state first, so that none is recorded unless all will be.
    const tryInput = ledger.rehearse(state, caller.principal.id, time);
    for (const step of steps) {
      if (step.type === 'PolicySet') checkPolicyLimits(step.data.document, limits);
      tryInput(step);
      yield;
    }
    return { steps, notes: view.notes, view };
  };
}

function pathOf(args: MoveArgs, field: 'from' | 'to'): Path {
  const path = parsePointer(args[field]);
  if (!path) throw badInputAt([field], 'must be a JSON Pointer, such as /tasks/7');
  return path;
}

/** Of those that name the node. A reason is content, which the state does not hold. */
async function reasonsOfGrants(
  { workspace: { ledger }, principal }: Caller,
  move: Move,
): Promise<Map<number, string>> {
  const ids = await ledger.read(
    (state, time) => movedGrants(state, move, time).map(({ grant }) => grant.id),
    principal.id,
  );
  const events = (await ledger.history.readAt(ids)).map(decodeEvent) as LedgerEvent<'GrantIssued'>[];
  return new Map(
    events.map(({ position, erased, content }) => [
      position,
      erased === 'dropped' ? DROPPED_REASON : content.reason,
    ]),
  );
}

async function recordMove(caller: Caller, args: MoveArgs, planner: MovePlanner): Promise<NodeMove> {
  // Bound to the arguments, so that the same header with others is a new request, not a false success.
  const requestKey = headerKey({
    ...caller,
    retryId: caller.retryId && caller.retryId + canonicalJson(args),
  });
  const { inputs, view } = await submitAs<{ inputs: LedgerEvent[]; view?: NodeMove }>(caller, {
    requestKey,
    isLong: true,
    *run(batch, earlier) {
      if (earlier) return { inputs: earlier.filter(isInput) };
      const { steps, view } = yield* planner(batch.state, batch.time);
      const record = (step: Payload<InputType>): LedgerEvent[] =>
        batch.record(caller.principal.id, withRequestKey(step, requestKey));
      const inputs: LedgerEvent[] = [];
      for (const step of steps) {
        inputs.push(...record(step));
        yield;
      }
      return { inputs, view };
    },
  });
  const order = requireEvent(inputs, 'NodeMoved');
  const successors = new Map(
    inputs.flatMap(({ type, data, position }) =>
      type === 'GrantIssued' ? [[String(data.replaces), String(position)]] : [],
    ),
  );
  const { moved, ...rest } = view ?? (await firstView(caller, order));
  return {
    ...rest,
    moved: moved.map((rule) => ({ ...rule, newGrant: successors.get(rule.grant ?? '') })),
    position: order.position,
  };
}

/** For a retry, from the state that the first try met. */
async function firstView({ workspace }: Caller, order: LedgerEvent<'NodeMoved'>): Promise<NodeMove> {
  const before = await stateBefore(workspace, order, [order.data.tree]);
  return moveView(before, planMove(before, moveIn(order) as Move, order.time));
}
