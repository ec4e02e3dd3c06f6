import type { MutationInputs, Repair } from '@docket/contract';
import { checkPayload, Refusal, type Payload } from '@docket/events';
import {
  editsBetween,
  isArrayNode,
  materialize,
  nodeAt,
  parsePatch,
  Patcher,
  type Edit,
  type Json,
  type Path,
} from '@docket/json';
import { refuseUnfitValue, requireTree, tryOrder } from '@docket/kernel';
import type { Caller } from '../../../core/workspaces/caller';
import { summarize, type OrderPlanner } from './give-order';

export function repairPlanner(caller: Caller, args: MutationInputs['repairTree']): OrderPlanner<Repair> {
  const { tree, reason } = args;
  const [patch, waived] = [args.patch, [...new Set(args.waive)]];
  const { patchOperations, jsonDepth } = caller.workspace.limits;
  // A patch's values lie two levels down in it.
  refuseUnfitValue('patch', patch, jsonDepth + 2);
  if (Array.isArray(patch) && patch.length > patchOperations)
    throw new Refusal(
      'TOO_LARGE',
      `The patch has ${patch.length} operations; the limit is ${patchOperations}.`,
    );

  return function* (state, time) {
    requireTree(state, tree);
    const data = { tree, waived: waived.length > 0 ? waived : undefined };
    const step = checkPayload<Payload<'TreeRepaired'>>({
      type: 'TreeRepaired',
      data,
      content: { reason, patch },
    });
    const { before, after, changes } = tryOrder(state, { ...step, actor: caller.principal.id, time });
    const written = writesOf(before, patch);
    // By index, an insertion or a removal would seem to change every element after it.
    const edits = written.shifts ? written.edits : editsBetween(before, after);
    const { difference } = yield* summarize(changes.length > 0 ? edits : [], null);
    const { digest } = yield* summarize([], [data, patch, written.edits.map((edit) => edit.before)]);
    return {
      steps: changes.length > 0 ? [step] : [],
      notes: changes.length > 0 ? [] : ['The patch changes nothing.'],
      difference,
      digest,
      result: { tree, waived, difference, plan: digest },
    };
  };
}

/** What each operation finds at its places, and leaves there. */
function writesOf(value: Json, patch: Json): { edits: Edit[]; shifts: boolean } {
  const patcher = new Patcher(value, 'trial');
  const valueAt = (path: Path): Json | undefined => {
    const node = nodeAt(patcher.root, path);
    return node === undefined ? undefined : materialize(node);
  };
  const edits: Edit[] = [];
  for (const operation of parsePatch(patch)) {
    const { op, path } = operation;
    const inserts = op !== 'remove' && op !== 'replace' && path.length > 0;
    const before =
      inserts && isArrayNode(nodeAt(patcher.root, path.slice(0, -1))) ? undefined : valueAt(path);
    if (operation.op === 'move')
      edits.push({ path: operation.from, before: valueAt(operation.from), after: undefined });
    patcher.apply(operation);
    const written = op === 'test' ? undefined : patcher.writes.at(-1)?.path;
    if (written) edits.push({ path: written, before, after: op === 'remove' ? undefined : valueAt(written) });
  }
  return { edits, shifts: patcher.writes.some(({ shifts }) => shifts) };
}
