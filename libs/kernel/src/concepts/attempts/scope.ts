import { badInputAt, Refusal, refusingAt } from '@docket/events';
import { differences, formatPointer, nodeAt, type Json } from '@docket/json';
import type { Attempt, Scope } from '../../model/attempt-book';
import type { WorkspaceState } from '../../model/state';
import { WILDCARD } from '../../rules/resources/pattern';
import { parseResource } from '../../rules/resources/resource';

export function parseScope(resource: string): Scope {
  const parsed = refusingAt('scope', () => parseResource(resource));
  if (parsed.kind !== 'tree' || [parsed.tree, ...parsed.pattern].includes(WILDCARD)) {
    throw badInputAt(['scope'], 'it must be one place in a tree, such as tree:work/jobs/7, with no *');
  }
  return { resource, tree: parsed.tree, path: parsed.pattern };
}

/** The smallest patch that puts the scope back as it began, so that it needs no more access than it must. */
export function restoringPatch(state: WorkspaceState, { id, scope }: Attempt): Json[] {
  if (scope?.disturbedAt !== undefined) {
    throw new Refusal(
      'CONFLICT',
      `Someone else wrote in the scope of attempt ${id}, at position ${scope.disturbedAt}. A clean restart would undo that.`,
    );
  }
  if (!scope?.original) return [];
  const { value: original } = scope.original;
  const tree = state.trees.get(scope.tree)?.value;
  const changes = differences(nodeAt(tree, scope.path), original);
  const siblings = nodeAt(tree, scope.path.slice(0, -1));
  const removesItself = changes.some(({ kind, path }) => kind === 'REMOVE' && path.length === 0);
  if (removesItself && Array.isArray(siblings) && Number(scope.path.at(-1)) < siblings.length - 1) {
    throw new Refusal(
      'CONFLICT',
      `Removing the scope of attempt ${id} would move the array elements after it.`,
    );
  }
  // Removals go last and backwards, so that no index shifts under a later operation.
  const ordered = [
    ...changes.filter(({ kind }) => kind !== 'REMOVE'),
    ...changes.filter(({ kind }) => kind === 'REMOVE').reverse(),
  ];
  return ordered.map(({ kind, path }): Json => {
    const operation = { op: kind.toLowerCase(), path: formatPointer([...scope.path, ...path]) };
    return kind === 'REMOVE' ? operation : { ...operation, value: nodeAt(original, path) ?? null };
  });
}
