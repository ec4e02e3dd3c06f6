import type { LedgerEvent } from '@docket/events';
import { legalHolds } from '../concepts/incidents/legal-holds';
import { HeldEvents, Outlines } from '../holds';
import type { WorkspaceState } from '../model/state';

/** The kernel sees only the events that a legal hold names. This checks all that it covers, within the replay. */
export class HoldAudit {
  private readonly outlines: Outlines;
  /** For the parts of one erasure, which follow one another. */
  private held: HeldEvents | undefined;

  constructor(private readonly state: WorkspaceState) {
    this.outlines = new Outlines(state.size);
  }

  /** Call with each event before it is folded. Gives false if it erases an event that is held. */
  accepts(event: LedgerEvent): boolean {
    this.outlines.add(event);
    if (event.type !== 'ContentErased') this.held = undefined;
    else if (legalHolds(this.state).length > 0) this.held ??= HeldEvents.in(this.state, this.outlines);
    return event.type !== 'ContentErased' || this.held?.firstIn(event.data) === undefined;
  }
}
