import { Refusal } from '@docket/events';
import { cloneJson, commitDraft, differences, measure, Patcher, type Operation } from '@docket/json';
import { noteWrite, type Author } from './attempts/scope';
import type { Decider } from './decider';
import { followKey } from './expressions/respelled-keys';
import { refuseLargerTreeThan, refuseMoreContainers } from './limits';
import type { WorkspaceState } from './state';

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
      const { bytes, containers } = measure(value);
      state.trees.set(data.name, { value: cloneJson(value), version: position, bytes, containers });
    },
  },
};

export function applyApprovedPatch(
  state: WorkspaceState,
  name: string,
  operations: Operation[],
  author: Author,
  position: number,
): void {
  const tree = state.trees.get(name);
  if (!tree) throw new Error(`there is no tree ${name} to patch`);
  const patcher = new Patcher(tree.value);
  for (const operation of operations) patcher.apply(operation);
  const changed = differences(tree.value, patcher.root).map(({ path }) => path);
  if (changed.length === 0) return;
  noteWrite(state, name, changed, author, position);
  state.holds.noteWrite(name, changed, position);
  const bytes = tree.bytes + patcher.growthBytes;
  const containers = tree.containers + patcher.growthContainers;
  state.trees.set(name, {
    value: commitDraft(patcher.root, followKey),
    version: position,
    bytes,
    containers,
  });
}
