import { sessionKeyOf, type LedgerEvent } from '@docket/events';
import type { WorkspaceState } from '../model/state';

/** The kernel takes the server's word that a session is new. This checks it, for those closed within the replay. */
export class SessionAudit {
  private readonly closed = new Set<string>();

  constructor(private readonly state: WorkspaceState) {}

  /** Call with each event before it is folded. Gives false if what it says of the past is untrue. */
  accepts(event: LedgerEvent): boolean {
    const key = sessionKeyOf(event);
    if (key === undefined) return true;
    if (event.type === 'SessionClosed') this.closed.add(key);
    if (event.type !== 'ProposalSubmitted' && event.type !== 'MessageRecorded') return true;
    return event.data.closedSession === undefined ? !this.closed.has(key) : !this.state.sessions.get(key);
  }
}
