import type { Decider } from '../../model/decider';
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
    ObserverTransitioned(state, event) {
      countAfresh(state, event.data.subject);
      if (event.data.from === 'HALTED') renewLease(state, event);
    },
  },
};
