import { isTreeOrder, Refusal, type LedgerEvent } from '@docket/events';
import {
  cloneJson,
  commitDraft,
  differences,
  materialize,
  measure,
  nodeAt,
  Patcher,
  type Json,
  type Operation,
  type Path,
} from '@docket/json';
import type { Decider } from '../../model/decider';
import { isLeftOut, leftOutTree } from '../../model/left-out-trees';
import { refuseLargerTreeThan, refuseMoreContainers } from '../../model/limits';
import type { Tree, WorkspaceState } from '../../model/state';
import { followKey } from '../../rules/expressions/respelled-keys';

/** Who a change to a tree is from. */
export interface Author {
  agent: string;
  attempt?: number;
}

export const trees: Decider<'TreeCreated'> = {
  allow: { TreeCreated: ['OPERATOR'] },
  decide: {
    TreeCreated(state, { data, content }) {
      if (state.trees.has(data.name)) throw new Refusal('CONFLICT', `The tree ${data.name} already exists.`);
      const { bytes, containers } = measure(content.value);
      refuseLargerTreeThan(state.limits.treeBytes, bytes);
      refuseMoreContainers(state.limits.treeBytes, containers);
      return [];
    },
  },
  evolve: {
    TreeCreated(state, { position, data, content: { value } }) {
      if (isLeftOut(state, data.name)) return void state.trees.set(data.name, leftOutTree(data.name));
      const { bytes, containers } = measure(value);
      state.trees.set(data.name, { value: cloneJson(value), version: position, bytes, containers });
    },
  },
};

export function requireTree(state: WorkspaceState, name: string): Tree {
  const tree = state.trees.get(name);
  if (!tree) throw new Refusal('NOT_FOUND', `There is no tree ${JSON.stringify(name)}.`);
  return tree;
}

/** The patch that folding an event is about to apply, if any. */
export function patchAppliedBy(
  state: WorkspaceState,
  event: LedgerEvent,
): { tree: string; patch: Json | undefined } | undefined {
  if (event.type === 'ScopeRestored' || isTreeOrder(event))
    return { tree: event.data.tree, patch: event.content.patch };
  if (event.type !== 'ProposalDecided' || event.data.status !== 'APPROVED') return undefined;
  const { data, content } = state.undecided.get(event.data.proposal) ?? {};
  return data?.tree === undefined || data.drill ? undefined : { tree: data.tree, patch: content?.patch };
}

/** Is shown a patch that changes a tree, as a draft, just before the tree is edited. */
export type PatchListener = (name: string, tree: Tree, patcher: Patcher, changed: Path[]) => void;

const listeners = new WeakMap<WorkspaceState, PatchListener>();

/** For this state, and no fork of it. The listener must change nothing. */
export function listenToPatches(state: WorkspaceState, listener: PatchListener): void {
  listeners.set(state, listener);
}

export function applyApprovedPatch(
  state: WorkspaceState,
  name: string,
  operations: Operation[],
  author: Author,
  position: number,
): void {
  const tree = state.trees.get(name);
  if (!tree) throw new Error(`there is no tree ${name} to patch`);
  if (isLeftOut(state, name)) return;
  const patcher = new Patcher(tree.value);
  for (const operation of operations) patcher.apply(operation);
  const changed = differences(tree.value, patcher.root).map(({ path }) => path);
  if (changed.length === 0) return;
  listeners.get(state)?.(name, tree, patcher, changed);
  noteWriteInScopes(state, name, changed, author, position);
  state.pending.noteWrite(name, changed, position);
  const bytes = tree.bytes + patcher.growthBytes;
  const containers = tree.containers + patcher.growthContainers;
  state.trees.set(name, {
    // A fork shares its trees' values with the real state.
    value: state.isFork ? materialize(patcher.root) : commitDraft(patcher.root, followKey),
    version: position,
    bytes,
    containers,
  });
}

/** Call before a tree changes. Keeps what a clean restart would put back, or notes that it no longer can. */
function noteWriteInScopes(
  state: WorkspaceState,
  tree: string,
  paths: Path[],
  author: Author,
  position: number,
): void {
  const touched = state.attempts.along(tree, paths);
  // A patch that names no attempt is taken for the agent's one attempt there, if it has only one.
  const own = touched.filter(({ agent }) => agent === author.agent);
  const writer = author.attempt ?? (own.length === 1 ? own[0]?.id : undefined);
  for (const { id, scope } of touched) {
    if (!scope || scope.disturbedAt !== undefined) continue;
    if (id !== writer) {
      state.attempts.update(id, () => ({ scope: { ...scope, original: undefined, disturbedAt: position } }));
    } else if (!scope.original) {
      const value = nodeAt(state.trees.get(tree)?.value, scope.path);
      state.attempts.update(id, () => ({
        scope: { ...scope, original: value === undefined ? {} : { value: cloneJson(value) } },
      }));
    }
  }
}
