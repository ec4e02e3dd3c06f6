import { Refusal, SERVER_ACTOR, type InputType, type Payload } from '@docket/events';
import type { Decider } from '../../model/decider';
import { RULES_VERSION } from '../../model/former-rules';
import type { WorkspaceState } from '../../model/state';
import { noteWidening } from '../maturity/resets';

export const ADOPTION: Payload<'RulesAdopted'> = { type: 'RulesAdopted', data: { version: RULES_VERSION } };

/** What may have to be recorded before the rules can be adopted. Every version decides these alike. */
const BEFORE_ADOPTION: readonly InputType[] = [
  'WorkspaceCreated',
  'PrincipalRegistered',
  'RulesAdopted',
  'RestoreAccepted',
  'TransitionOrdered',
];

export const adoption: Decider<'RulesAdopted'> = {
  allow: { RulesAdopted: [SERVER_ACTOR] },
  decide: {
    RulesAdopted({ rulesVersion }, { data: { version } }) {
      if (version > rulesVersion && version <= RULES_VERSION) return [];
      throw new Refusal('CONFLICT', `Version ${version} of the rules cannot follow version ${rulesVersion}.`);
    },
  },
  due: ({ size, rulesVersion }) => (size > 0 && rulesVersion < RULES_VERSION ? [ADOPTION] : []),
  evolve: {
    // Here, since it must fold before `policy` forgets the last document.
    PolicySet: noteWidening,
    RulesAdopted(state, { position, data: { version } }) {
      if (version <= state.rulesVersion) return;
      state.rulesVersion = version;
      state.rulesAdoptedAt = position;
    },
  },
};

/** A new input is decided by the latest rules alone, so the ledger must say that they are in force. */
export function checkRulesAreLatest({ rulesVersion }: WorkspaceState, type: InputType): void {
  if (rulesVersion === RULES_VERSION || (rulesVersion < RULES_VERSION && BEFORE_ADOPTION.includes(type)))
    return;
  throw new Refusal(
    'UNAVAILABLE',
    `The ledger is at version ${rulesVersion} of the kernel's rules, and this release has version ${RULES_VERSION}.`,
  );
}
