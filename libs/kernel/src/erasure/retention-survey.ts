import { canBeDropped, sessionKeyOf, type LedgerEvent } from '@docket/events';
import { evolve } from '../kernel';
import { serializeState } from '../model/snapshot';
import { emptyState, type WorkspaceState } from '../model/state';

/** What is still in use today, however old it is. */
export interface InUse {
  incidents: ReadonlySet<unknown>;
  accessReviews: ReadonlySet<number>;
  sessions: ReadonlySet<string>;
  /** By budget: the earliest proposal whose share still counts. */
  shares: ReadonlyMap<string, number>;
}

/** The fold reads these, and lets go of them when their session closes or their window passes. */
const PASSING = new Set(['ProposalSubmitted', 'MessageRecorded', 'Remembered', 'BudgetSpent']);

export function inUseIn({ accessReviews, incidents, sessions, budgets }: WorkspaceState): InUse {
  return {
    incidents: new Set([...incidents].flatMap(([id, { isOpen }]) => (isOpen ? [id] : []))),
    accessReviews: new Set(accessReviews.open().map(({ id }) => id)),
    sessions: new Set(sessions.keys()),
    shares: budgets.earliestProposals(),
  };
}

/**
 * Finds the content that the state does not depend on, by folding history and watching what the fold
 * reads. So a new kind of event that the state is built from is kept without anyone listing it here.
 */
export class RetentionSurvey {
  private readonly state = emptyState();
  private readonly unread = new Set<number>();
  private readonly proposalsInSessions = new Set<unknown>();

  constructor(private readonly inUse: InUse) {}

  feed(event: LedgerEvent): void {
    const { position, type, content, erased } = event;
    if (event.type === 'ProposalDecided' && event.data.status === 'APPROVED') {
      const { proposal } = event.data;
      const { tree, drill } = this.state.undecided.get(proposal)?.data ?? {};
      if (tree !== undefined && !drill) this.unread.delete(proposal);
    }
    if (content === undefined || erased === 'dropped' || !canBeDropped(type) || this.isInUse(event))
      return evolve(this.state, event);
    this.unread.add(position);
    // Of proposals, only an approved patch leaves a mark.
    if (PASSING.has(type)) return evolve(this.state, event);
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

  private isInUse(event: LedgerEvent): boolean {
    const { incidents, sessions, shares } = this.inUse;
    const { type, position, data } = event;
    if (sessions.has(sessionKeyOf(event) ?? '')) {
      if (type === 'ProposalSubmitted') this.proposalsInSessions.add(position);
      return true;
    }
    if ('proposal' in data && this.proposalsInSessions.has(data.proposal)) return true;
    if (type === 'AccessReviewStarted') return this.inUse.accessReviews.has(position);
    if (type === 'AccessDecided') return this.inUse.accessReviews.has(data.accessReview);
    if (type === 'BudgetSpent')
      return data.budgets.some((name) => data.proposal >= (shares.get(name) ?? Infinity));
    return incidents.has(type === 'IncidentOpened' ? position : 'incident' in data && data.incident);
  }
}
