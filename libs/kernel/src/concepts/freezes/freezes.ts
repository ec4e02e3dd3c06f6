import { Refusal } from '@docket/events';
import { freezeDenial } from '../../gate/stages/freeze';
import type { Decider } from '../../model/decider';
import { freezeOf, type Freeze } from '../../model/freezes';
import type { WorkspaceState } from '../../model/state';
import { denial } from '../proposals/decision';

export const freezes: Decider<'TreeFrozen' | 'TreeThawed'> = {
  allow: { TreeFrozen: ['OPERATOR'], TreeThawed: ['OPERATOR'] },
  decide: {
    TreeFrozen(state, { data: { tree } }) {
      const freeze = freezeOfKnown(state, tree);
      if (freeze)
        throw new Refusal('CONFLICT', `The tree ${tree} is already frozen.`, { changes: [freeze.position] });
      return [...state.undecided.values()]
        .filter(({ data }) => data.tree === tree)
        .map((submitted) => denial(state, submitted, freezeDenial(tree)));
    },
    TreeThawed(state, { data: { tree, freeze } }) {
      const { position } = requireFreeze(state, tree);
      if (position !== freeze)
        throw new Refusal('CONFLICT', `The tree ${tree} has been frozen anew.`, { changes: [position] });
      return [];
    },
  },
  evolve: {
    TreeFrozen: (state, { position, time, actor, data }) =>
      state.freezes.set(data.tree, { position, time, by: actor }),
    TreeThawed: (state, { position, data }) =>
      state.freezes.set(data.tree, { ...requireFreeze(state, data.tree), thawedAt: position }),
  },
};

export function requireFreeze(state: WorkspaceState, tree: string): Freeze {
  const freeze = freezeOfKnown(state, tree);
  if (freeze) return freeze;
  const thawedAt = state.freezes.get(tree)?.thawedAt;
  const changes = thawedAt === undefined ? [] : [thawedAt];
  throw new Refusal('CONFLICT', `The tree ${tree} is not frozen.`, { changes });
}

function freezeOfKnown(state: WorkspaceState, tree: string): Freeze | undefined {
  if (!state.trees.has(tree)) throw new Refusal('NOT_FOUND', `There is no tree ${JSON.stringify(tree)}.`);
  return freezeOf(state, tree);
}
