import { Calendar } from './calendar';
import type { Facts } from './checks';
import type { WorkspaceState } from './state';

/** What an expression sees with no proposal. `now` is as people read the ledger's time, after any correction of the clock. */
export function factsAbout(state: WorkspaceState, { id, groups }: Facts['agent'], time: string): Facts {
  const now = state.clockCorrections.length === 0 ? time : Calendar.of(state).dateOf(time);
  return { agent: { id, groups }, now };
}
