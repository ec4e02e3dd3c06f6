import { badInputAt } from '@docket/events';
import type { Json } from '@docket/json';
import { compileNewPolicy } from '../../gate/policy';
import type { Decider } from '../../model/decider';
import type { WorkspaceState } from '../../model/state';
import { checkObserverRules } from '../../rules/policy/observer-rules';
import { checkMemoriesOfGrants } from '../sessions/memory-names';
import { checkTiers } from '../tiers/tier-checks';

export const policy: Decider<'PolicySet'> = {
  allow: { PolicySet: ['OPERATOR'] },
  decide: {
    PolicySet(state, { time, data: { document } }) {
      checkPolicy(state, document);
      if (!state.formerRules) checkMemoriesOfGrants(state, compileNewPolicy(document), time);
      return [];
    },
  },
  evolve: {
    PolicySet(state, { position, data }) {
      state.policy = { version: position, document: data.document };
    },
  },
};

/** Refuses a document that is bad in itself, or names what the workspace does not have. */
export function checkPolicy(state: WorkspaceState, document: Json): void {
  const compiled = compileNewPolicy(document, state.formerRules);
  const unknownTree = [...compiled.trees.keys()].find((name) => !state.trees.has(name));
  if (unknownTree !== undefined) {
    throw badInputAt(['trees', unknownTree], `there is no such tree; create it first`);
  }
  checkTiers(state, compiled);
  checkObserverRules(state, compiled.observer);
}
