import { SERVER_ACTOR, type Envelope } from '@docket/events';
import type { Decider } from '../../model/decider';
import type { WorkspaceState } from '../../model/state';
import { checkErasable } from '../incidents/legal-holds';

/** The state needs no rewriting here: after an erasure it is folded again, from the new content. */
export const erasure: Decider<'ContentErased' | 'RetentionSet' | 'PersonalDataGathered'> = {
  allow: {
    ContentErased: ['ADMIN', SERVER_ACTOR],
    RetentionSet: ['ADMIN'],
    PersonalDataGathered: ['AUDITOR'],
  },
  decide: {
    ContentErased(state, { data }) {
      checkErasable(state, data);
      return [];
    },
    RetentionSet: () => [],
    PersonalDataGathered: () => [],
  },
  evolve: {
    TreeCreated: (state, { erased, data }) => erased && noteErased(state, data.name),
    ScopeRestored: noteErasedPatch,
    PatchesReverted: noteErasedPatch,
    TreeRepaired: noteErasedPatch,
    NodeMoved: noteErasedPatch,
    ProposalSubmitted(state, { erased, data }) {
      if (erased) state.hasErasedProposals = true;
      if (erased === 'replaced' && data.tree !== undefined) noteErased(state, data.tree);
    },
    ContentErased(state, { position }) {
      state.lastErasure = position;
    },
    RetentionSet(state, { time, data: { days } }) {
      state.retention = days === undefined ? undefined : { days, setAt: time };
    },
  },
};

function noteErasedPatch(
  state: WorkspaceState,
  { erased, data }: Envelope & { data: { tree: string } },
): void {
  if (erased) noteErased(state, data.tree);
}

function noteErased(state: WorkspaceState, tree: string): void {
  if (!state.erasedTrees.includes(tree)) state.erasedTrees = [...state.erasedTrees, tree];
}
