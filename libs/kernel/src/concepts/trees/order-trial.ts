// An order's patch needs no grant and meets no tier, but it is held to the tree's limits, schemas and invariants.
import { badInputAt, Refusal, type Issue, type TreeOrder } from '@docket/events';
import {
  differences,
  MalformedPatchError,
  parsePatch,
  PatchConflictError,
  type Difference,
  type Json,
  type JsonNode,
  type Operation,
} from '@docket/json';
import { GateContext, PatchContext } from '../../gate/context/context';
import { Denial } from '../../gate/context/denial';
import { policyOf } from '../../gate/policy';
import { checkInvariants, type Invariant } from '../../gate/stages/invariants';
import { applyWithinLimits } from '../../gate/stages/patch';
import { checkSchemas } from '../../gate/stages/schemas';
import { requirePrincipal, type WorkspaceState } from '../../model/state';
import { StepMeter } from '../../model/step-meter';
import { WorkBudget } from '../../model/work-budget';
import { requireTree } from './trees';

/** A revert stands for many patches, so it may take this many times the steps and the work of one. */
const REVERT_ALLOWANCE = 16;

export type Order = Omit<TreeOrder, 'position'>;

/** What an order does to its tree. It shares values with the tree, so it holds only until that changes. */
export interface Trial {
  before: Json;
  after: JsonNode;
  changes: Difference[];
  /** One for each invariant that it breaks and does not waive. */
  broken: Issue[];
  /** The larger share that it took, of the limits on expression steps and on work. */
  effort: number;
  /** The most by which the tree had grown after any operation. */
  growth: { bytes: number; containers: number };
}

/** Throws a `Refusal` if the order may not be carried out. */
export function tryOrder(state: WorkspaceState, order: Order): Trial {
  const trial = trialOf(state, order);
  refuseBroken(trial.broken, order);
  return trial;
}

/** As `tryOrder`, but it does not refuse for an invariant. */
export function trialOf(state: WorkspaceState, order: Order): Trial {
  const { type, actor, time, data, content } = order;
  const { secrets } = data as { secrets?: string[] };
  const tree = requireTree(state, data.tree);
  const policy = policyOf(state);
  const invariants = invariantsFor(state, order);

  const action = {
    kind: 'patch' as const,
    tree: data.tree,
    operations: operationsOf(content.patch),
    secrets,
  };
  const request = {
    agent: requirePrincipal(state, actor),
    time,
    proposal: { ...action, written: content.patch },
  };
  const context = new GateContext(state, request, policy);
  if (type === 'PatchesReverted') {
    const meter = new StepMeter(REVERT_ALLOWANCE * context.meter.limit);
    Object.assign(context, { meter, work: new WorkBudget(REVERT_ALLOWANCE * context.work.limit) });
  }
  const patch = (context.patch = new PatchContext(action, context));
  const { patcher } = patch.view;
  const growth = { bytes: 0, containers: 0 };
  action.operations.forEach((operation, index) => {
    try {
      applyWithinLimits(state, tree, patcher, operation);
    } catch (error) {
      if (!(error instanceof PatchConflictError)) throw error;
      const message = `Operation ${index} (${operation.op}) does not apply: ${error.message}.`;
      throw new Refusal('CONFLICT', message, { issues: [{ path: ['patch', index], message }] });
    }
    growth.bytes = Math.max(growth.bytes, patcher.growthBytes);
    growth.containers = Math.max(growth.containers, patcher.growthContainers);
  });
  patch.changes = differences(tree.value, patcher.root, context.work);

  const unmet = denialOf(() => checkSchemas(context, policy));
  if (unmet !== undefined)
    throw new Refusal('CONFLICT', `Nothing was changed. ${unmet} A schema cannot be waived.`);
  const broken = invariants.flatMap((invariant): Issue[] => {
    const trees = new Map([[data.tree, { invariants: [invariant] }]]);
    const message = denialOf(() => checkInvariants(context, { trees }));
    return message === undefined ? [] : [{ path: ['waive', invariant.name], message }];
  });
  const { meter, work } = context;
  const effort = Math.max(meter.used / meter.limit, work.spent / work.limit);
  return { before: tree.value, after: patcher.root, changes: patch.changes, broken, effort, growth };
}

/** Those that the order does not waive. It may waive only what there is. */
export function invariantsFor(state: WorkspaceState, { data }: Pick<Order, 'data'>): Invariant[] {
  const waived = waivedBy(data);
  const invariants = policyOf(state).trees.get(data.tree)?.invariants ?? [];
  const names = invariants.map(({ name }) => name);
  const index = waived.findIndex((name) => !names.includes(name));
  if (index === -1) return invariants.filter(({ name }) => !waived.includes(name));
  const known = names.length === 0 ? 'It has none.' : `It has ${names.join(', ')}.`;
  throw badInputAt(
    ['waive', index],
    `the tree ${data.tree} has no invariant ${JSON.stringify(waived[index])}. ${known}`,
  );
}

/** It names all that are broken, so that the operator decides on them at once. */
export function refuseBroken(issues: Issue[], { data }: Pick<Order, 'data'>): void {
  if (issues.length === 0) return;
  const names = JSON.stringify([...waivedBy(data), ...issues.map(({ path }) => path[1])]);
  const problems = issues.map(({ message }) => message).join(' ');
  throw new Refusal(
    'CONFLICT',
    `Nothing was changed. ${problems} To go ahead all the same, give waive: ${names}.`,
    {
      issues,
    },
  );
}

export function waivedBy(data: Order['data']): string[] {
  return (data as { waived?: string[] }).waived ?? [];
}

function operationsOf(patch: Json): Operation[] {
  try {
    return parsePatch(patch);
  } catch (error) {
    throw error instanceof MalformedPatchError ? badInputAt(['patch'], error.message) : error;
  }
}

function denialOf(check: () => void): string | undefined {
  try {
    check();
    return undefined;
  } catch (error) {
    if (error instanceof Denial) return error.fullMessage;
    throw error;
  }
}
