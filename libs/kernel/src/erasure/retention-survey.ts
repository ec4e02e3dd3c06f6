import { canBeDropped, type LedgerEvent } from '@docket/events';
import { evolve } from '../kernel';
import { serializeState } from '../model/snapshot';
import { emptyState } from '../model/state';

/**
 * Finds the content that the state does not depend on, by folding history and watching what the fold
 * reads. So a new kind of event that the state is built from is kept without anyone listing it here.
 */
export class RetentionSurvey {
  private readonly state = emptyState();
  private readonly unread = new Set<number>();

  /** The events of an incident that is open today keep their content. */
  constructor(private readonly openIncidents: ReadonlySet<unknown>) {}

  feed(event: LedgerEvent): void {
    const { position, type, content, erased } = event;
    if (event.type === 'ProposalDecided' && event.data.status === 'APPROVED') {
      const { proposal } = event.data;
      const { tree, drill } = this.state.undecided.get(proposal)?.data ?? {};
      if (tree !== undefined && !drill) this.unread.delete(proposal);
    }
    if (content === undefined || erased === 'dropped' || !canBeDropped(type))
      return evolve(this.state, event);
    if (this.openIncidents.has(incidentOf(event))) return evolve(this.state, event);
    this.unread.add(position);
    // Every proposal is read while it waits, but only an approved patch leaves a mark.
    if (type === 'ProposalSubmitted') return evolve(this.state, event);
    const get = (): unknown => {
      this.unread.delete(position);
      return content;
    };
    evolve(this.state, Object.defineProperty({ ...event }, 'content', { get }));
  }

  /** The positions whose content can go, in order. */
  finish(): number[] {
    // Reads the content of any event that the state holds whole.
    serializeState(this.state);
    return [...this.unread].filter((position) => !this.state.undecided.has(position));
  }
}

function incidentOf({ type, position, data }: LedgerEvent): number | undefined {
  if (type === 'IncidentOpened') return position;
  return 'incident' in data ? data.incident : undefined;
}
