import { Calendar } from '../../model/calendar';
import type { WorkspaceState } from '../../model/state';

/** When the agent's card ran out, if it has. */
export function cardExpiry(state: WorkspaceState, agent: string, time: string): string | undefined {
  const expiresAt = state.cards.get(agent)?.terms?.expiresAt;
  return expiresAt !== undefined && expiresAt <= Calendar.of(state).dateOf(time) ? expiresAt : undefined;
}
