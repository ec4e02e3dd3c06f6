import { hash } from 'node:crypto';
import type { MovedRule, NodeMove } from '@docket/contract';
import { canonicalJson, formatPointer, nodeAt, type Json, type Path } from '@docket/json';
import type { MovePlan, WorkspaceState } from '@docket/kernel';
import { shownChange } from '../../core/reading/tree-values';

const PLAN_DIGITS = 16;

/** As a dry run gives it. `state` is the one before the move. */
export function moveView(state: WorkspaceState, { move, grants, policy }: MovePlan): NodeMove {
  const [from, to] = [formatPointer(move.from), formatPointer(move.to)];
  const moved: MovedRule[] = [
    ...grants.map(({ grant, resource }) => ({
      kind: 'GRANT' as const,
      name: `${grant.effect} ${grant.access.join(', ')} to ${grant.to}`,
      from: grant.resource,
      to: resource,
      grant: String(grant.id),
    })),
    ...policy.rules,
  ];
  const value = nodeAt(move.root, move.from) as Json;
  const changes = [
    shownChange({ path: move.from, before: value, after: undefined }),
    shownChange({ path: move.to, before: undefined, after: value }),
  ];
  const changed = [move.from, move.to, ...shiftedElements(move)];
  return {
    tree: move.tree,
    from,
    to,
    difference: { changes, changeCount: changes.length },
    moved,
    staleProposals: idsOf(state.pending.touching(move.tree, changed)),
    disturbedAttempts: idsOf(state.attempts.along(move.tree, changed).map(({ id }) => id)),
    notes: notesOn({ move, grants, policy }),
    // Not the value, since agents may go on writing in the node while a person looks at the dry run.
    plan: hash('sha256', canonicalJson([move.tree, from, to, moved])).slice(0, PLAN_DIGITS),
  };
}

function shiftedElements({ root, from, shifted }: MovePlan['move']): Path[] {
  const array = shifted && nodeAt(root, shifted);
  if (!shifted || !Array.isArray(array)) return [];
  return array.map((_, index) => [...shifted, String(index)]).slice(Number(from.at(-1)));
}

function notesOn({ move, grants, policy }: MovePlan): string[] {
  const array = move.shifted && `tree:${move.tree}${formatPointer(move.shifted)}`;
  return [
    ...(array ? [`The later elements of ${array} move up by one.`] : []),
    ...(grants.length + policy.rules.length > 0
      ? ['Write the new place in any manifest that lists these rules.']
      : []),
  ];
}

function idsOf(positions: number[]): string[] {
  return positions.toSorted((a, b) => a - b).map(String);
}
