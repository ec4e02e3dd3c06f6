import { badInputAt, Refusal, SERVER_ACTOR, type Conclusion, type Payload } from '@docket/events';
import type { Json } from '@docket/json';
import { Calendar } from '../../model/calendar';
import type { CardEntry } from '../../model/cards';
import type { Decider } from '../../model/decider';
import { digestOf } from '../../model/digest';
import { requirePrincipal, type WorkspaceState } from '../../model/state';
import { cardExpiry } from '../../rules/cards/card-expiry';
import { cardRulesOf } from '../../rules/cards/card-rules';
import { automaticStop, requireUnrevoked } from '../standing/standing';

/** How far the clock of a card's or a trace's author may run ahead of the server's. */
const CLOCK_SKEW_MS = 5 * 60 * 1000;

export const cards: Decider<'CardSet' | 'CardRemoved' | 'CardExpired'> = {
  allow: { CardSet: ['OPERATOR'], CardRemoved: ['OPERATOR'], CardExpired: [SERVER_ACTOR] },
  decide: {
    CardSet(state, input) {
      const { position, time } = input;
      const { agent, issuedAt, expiresAt } = input.data;
      if (!requireUnrevoked(state, agent).roles.includes('AGENT')) {
        throw new Refusal('BAD_INPUT', `Only an AGENT has a card, and ${agent} is not one.`);
      }
      // Redaction comes after a card is first read, and may have changed a trigger.
      const fault = state.formerRules?.cardsBindExactNamesAlone ? undefined : cardRulesOf(input)?.fault;
      if (fault) throw new Refusal('BAD_INPUT', `The card could not be enforced: ${fault}.`);
      const today = Calendar.of(state).dateOf(time);
      refuseFutureTime('card.issued_at', issuedAt, today);
      const hasExpired = expiresAt !== undefined && expiresAt <= today;
      return [...supersede(state, agent), ...(hasExpired ? suspend(state, agent, [position], time) : [])];
    },
    CardRemoved(state, { data: { agent } }) {
      const { terms, position } = requireCardedAgent(state, agent);
      if (!terms) throw new Refusal('CONFLICT', `${agent} has no card.`, { changes: [position] });
      return supersede(state, agent);
    },
    CardExpired(state, { position, time, data: { agent } }) {
      if (!isDue(state, agent, time)) throw new Refusal('CONFLICT', 'That card is not due.');
      return suspend(state, agent, [requireCardedAgent(state, agent).position, position], time);
    },
  },
  evolve: {
    CardSet(state, event) {
      const { position, data, content } = event;
      const { agent, issuedAt, expiresAt, bounded, escalated, forbidden } = data;
      const terms = { issuedAt, expiresAt, bounded, escalated, forbidden };
      state.cards.set(agent, { position, terms, rules: cardRulesOf(event), digest: digestOf(content.card) });
    },
    CardRemoved: (state, { position, data }) => state.cards.set(data.agent, { position }),
  },
};

export function* expiredCards(state: WorkspaceState, time: string): Generator<Payload<'CardExpired'>> {
  for (const agent of state.cards.keys()) {
    if (isDue(state, agent, time)) yield { type: 'CardExpired', data: { agent } };
  }
}

/** The latest entry of an agent that has, or once had, a card. */
export function requireCardedAgent(state: WorkspaceState, agent: string): CardEntry {
  const entry = state.cards.get(requirePrincipal(state, agent).id);
  if (!entry) throw new Refusal('CONFLICT', `${agent} has no card. An operator gives it one with setCard.`);
  return entry;
}

export function hasCard(state: WorkspaceState, agent: string, card: Json): boolean {
  return state.cards.get(agent)?.digest === digestOf(card);
}

export function refuseFutureTime(place: string, time: string, now: string): void {
  if (Date.parse(time) > Date.parse(now) + CLOCK_SKEW_MS) {
    throw badInputAt(place.split('.'), `lies in the future; the server's time is ${now}`);
  }
}

function isDue(state: WorkspaceState, agent: string, time: string): boolean {
  return (
    cardExpiry(state, agent, time) !== undefined && state.principals.get(agent)?.ownStanding === 'ACTIVE'
  );
}

function supersede(state: WorkspaceState, agent: string): Conclusion[] {
  const previous = state.cards.get(agent)?.position;
  return previous === undefined ? [] : [{ type: 'CardSuperseded', data: { agent, previous } }];
}

function suspend(state: WorkspaceState, agent: string, evidence: number[], time: string): Conclusion[] {
  return automaticStop(state, 'SUSPEND', agent, { trigger: 'card', evidence, time });
}
