import type { Decider } from '../../model/decider';

export const requests: Decider<'RequestAnswered'> = {
  allow: { RequestAnswered: ['OPERATOR', 'AGENT'] },
  // The work is done by then, and a stop that came meanwhile does not undo it.
  inAnyStanding: ['RequestAnswered'],
  decide: { RequestAnswered: () => [] },
  evolve: {},
};
