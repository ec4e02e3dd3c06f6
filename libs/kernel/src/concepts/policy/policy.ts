import { badInputAt, Refusal, SERVER_ACTOR } from '@docket/events';
import { jsonEqual, type Json, type JsonObject } from '@docket/json';
import { compileNewPolicy } from '../../gate/policy';
import type { Decider } from '../../model/decider';
import type { WorkspaceState } from '../../model/state';
import { checkObserverRules } from '../../rules/policy/observer-rules';
import { checkMovedPolicy } from '../moves/followers';
import { checkMemoriesOfGrants } from '../sessions/memory-names';
import { checkTiers } from '../tiers/tier-checks';

export const policy: Decider<'PolicySet'> = {
  allow: { PolicySet: ['OPERATOR', SERVER_ACTOR] },
  decide: {
    PolicySet(state, { actor, time, data }) {
      const { document } = data;
      checkMovedPolicy(state, data);
      if (actor === SERVER_ACTOR) {
        if (jsonEqual(document, withoutChangeControl(state.policy?.document))) return [];
        throw new Refusal('FORBIDDEN', 'The server may only take change control out of the policy.');
      }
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

export function withoutChangeControl(document: Json | undefined): Json {
  return Object.fromEntries(
    Object.entries((document ?? {}) as JsonObject).filter(([key]) => key !== 'changeControl'),
  );
}
