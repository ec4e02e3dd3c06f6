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
import { requireTree } from './trees';

/** A revert stands for many patches, so it may take this many times the expression steps of one. */
const REVERT_STEPS = 16;

/** What an order does to its tree. It shares values with the tree, so it holds only until that changes. */
export interface Trial {
  before: Json;
  after: JsonNode;
  changes: Difference[];
}

/** Throws a `Refusal` if the order may not be carried out. */
export function tryOrder(state: WorkspaceState, order: Omit<TreeOrder, 'position'>): Trial {
  const { type, actor, time, data, content } = order;
  const { waived = [], secrets } = data as { waived?: string[]; secrets?: string[] };
  const tree = requireTree(state, data.tree);
  const policy = policyOf(state);
  const invariants = policy.trees.get(data.tree)?.invariants ?? [];
  refuseUnknownInvariants(data.tree, waived, invariants);

  const action = { kind: 'patch' as const, tree: data.tree, operations: operationsOf(content.patch), secrets };
  const request = { agent: requirePrincipal(state, actor), time, proposal: { ...action, written: content.patch } };
  const expressionSteps = state.limits.expressionSteps * (type === 'PatchesReverted' ? REVERT_STEPS : 1);
  const context = new GateContext({ ...state, limits: { ...state.limits, expressionSteps } }, request, policy);
  const patch = (context.patch = new PatchContext(action, context));
  action.operations.forEach((operation, index) => {
    try {
      applyWithinLimits(state, tree, patch.view.patcher, operation);
    } catch (error) {
      if (!(error instanceof PatchConflictError)) throw error;
      const message = `Operation ${index} (${operation.op}) does not apply: ${error.message}.`;
      throw new Refusal('CONFLICT', message, { issues: [{ path: ['patch', index], message }] });
    }
  });
  patch.changes = differences(tree.value, patch.view.after, context.work);

  const unmet = denialOf(() => checkSchemas(context, policy));
  if (unmet !== undefined) throw new Refusal('CONFLICT', `Nothing was changed. ${unmet} A schema cannot be waived.`);
  refuseBroken(context, data.tree, invariants, waived);
  return { before: tree.value, after: patch.view.after, changes: patch.changes };
}

function operationsOf(patch: Json): Operation[] {
  try {
    return parsePatch(patch);
  } catch (error) {
    throw error instanceof MalformedPatchError ? badInputAt(['patch'], error.message) : error;
  }
}

function refuseUnknownInvariants(tree: string, waived: string[], invariants: Invariant[]): void {
  const names = invariants.map(({ name }) => name);
  const index = waived.findIndex((name) => !names.includes(name));
  if (index === -1) return;
  const known = names.length === 0 ? 'It has none.' : `It has ${names.join(', ')}.`;
  throw badInputAt(['waive', index], `the tree ${tree} has no invariant ${JSON.stringify(waived[index])}. ${known}`);
}

/** It names all that are broken, so that the operator decides on them at once. */
function refuseBroken(context: GateContext, tree: string, invariants: Invariant[], waived: string[]): void {
  const issues = invariants.flatMap((invariant): Issue[] => {
    if (waived.includes(invariant.name)) return [];
    const trees = new Map([[tree, { invariants: [invariant] }]]);
    const message = denialOf(() => checkInvariants(context, { trees }));
    return message === undefined ? [] : [{ path: ['waive', invariant.name], message }];
  });
  if (issues.length === 0) return;
  const names = JSON.stringify([...waived, ...issues.map(({ path }) => path[1])]);
  const problems = issues.map(({ message }) => message).join(' ');
  throw new Refusal('CONFLICT', `Nothing was changed. ${problems} To go ahead all the same, give waive: ${names}.`, {
    issues,
  });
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
