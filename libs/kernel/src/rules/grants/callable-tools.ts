import type { Principal, WorkspaceState } from '../../model/state';
import { cardExpiry } from '../cards/card-expiry';
import { narrowedTools } from '../cards/card-tools';
import { Rights } from './rights';

/** Leaves out the tools that grants or a card deny by name alone. A stop is not counted, since it passes. */
export function callableTools(
  state: WorkspaceState,
  agent: Principal,
  time: string,
  names: string[],
): string[] {
  if (agent.mode === 'SHADOW') return names;
  if (cardExpiry(state, agent.id, time) !== undefined) return [];
  const card = state.cards.get(agent.id);
  const tools = card?.terms && narrowedTools(card.terms, card.rules?.triggers ?? []);
  const listed = tools && new Set([...tools.bounded, ...tools.escalated]);
  const rights = new Rights(state, agent, time);
  return names.filter((name) => {
    if (listed && !listed.has(name)) return false;
    const rules = rights.forTool(name);
    return (
      rules.some(({ grant }) => grant.effect === 'ALLOW') &&
      !rules.some(({ grant, condition }) => grant.effect === 'DENY' && !condition)
    );
  });
}
