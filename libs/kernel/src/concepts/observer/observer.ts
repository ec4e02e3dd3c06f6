import type { Envelope } from '@docket/events';
import { policyOf } from '../../gate/policy';
import type { Decider } from '../../model/decider';
import type { WorkspaceState } from '../../model/state';
import { countAfresh, dropUnusedStrikes } from '../standing/strikes';
import { cards, expiredCards } from './cards';
import { stopsForDenials } from './denials';
import { findings, findingsForLabel } from './findings';
import { expiredLeases, followPolicy, lease, renewLease } from './lease';

type Inputs = keyof (typeof lease.decide & typeof cards.decide & typeof findings.decide);

/** The rules that change standing by themselves. */
export const observer: Decider<Inputs> = {
  allow: { ...lease.allow, ...cards.allow, ...findings.allow },
  decide: { ...lease.decide, ...cards.decide, ...findings.decide },
  react: (state, input, drawn) =>
    input.type === 'ProposalLabelled' ? findingsForLabel(input, drawn) : stopsForDenials(state, input, drawn),
  *due(state, time) {
    yield* expiredLeases(state, time);
    yield* expiredCards(state, time);
  },
  evolve: {
    ...lease.evolve,
    ...cards.evolve,
    PolicySet(state, event) {
      dropUnusedStrikes(state);
      followPolicy(state, event);
    },
    // Under change control an order starts the rules afresh only if it was approved. Otherwise one person could
    // keep them from ever firing, by making a stop and lifting it again.
    TransitionOrdered(state, event) {
      const { action, subject, change } = event.data;
      if (policyOf(state).changeControl && (change !== undefined || action === 'REVOKE'))
        startAfresh(state, event, subject, action === 'LIFT_HALT');
    },
    ObserverTransitioned(state, event) {
      const { subject, from, trigger } = event.data;
      if (trigger !== 'operator' || !policyOf(state).changeControl)
        startAfresh(state, event, subject, from === 'HALTED');
    },
  },
};

function startAfresh(state: WorkspaceState, event: Envelope, subject: string, endsHalt: boolean): void {
  countAfresh(state, subject);
  if (endsHalt) renewLease(state, event);
}
