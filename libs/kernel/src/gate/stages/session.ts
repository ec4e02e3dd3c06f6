import type { GateContext } from '../context/context';
import { Denial } from '../context/denial';

/** A session is for one person: the first whom it names. */
export function checkSession({ state, request: { proposal, again } }: GateContext): void {
  if ('kind' in proposal || again) return;
  const { data, content } = proposal;
  const session = state.sessions.get(data.sessionKey);
  const bound = session?.broken ? undefined : session?.user;
  if (data.otherPerson || (bound !== undefined && content.onBehalfOf !== bound)) {
    const problem =
      'This session is for someone else: onBehalfOf cannot change within a session. Start a new one.';
    throw new Denial('SESSION', 'CONFLICT', problem);
  }
}
