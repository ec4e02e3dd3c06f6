import { Refusal, type Conclusion, type DenialCode, type LedgerEvent, type TierDemand } from '@docket/events';
import { advance, type Step } from '../concepts/proposals/advance';
import { withMonitorStopped } from '../concepts/proposals/interruptions';
import { verdictIn } from '../concepts/proposals/pending-evolution';
import { decideProposal } from '../concepts/proposals/proposals';
import { pendingFrom } from '../concepts/proposals/route';
import { monitorsDenial } from '../concepts/proposals/tally';
import { reviewerRefusal, withReview } from '../concepts/tiers/reviewers';
import {
  confirmDeadline,
  isInReview,
  lastDeadline,
  silentMonitors,
  withVerdict,
  withWait,
  type PendingProposal,
  type Submitted,
} from '../model/pending-proposal';
import { requirePrincipal, type WorkspaceState } from '../model/state';
import { outcomeIn, refusedOutcome, type ReplayDifference } from './outcome';

/** Ends of a wait that no other rules would have prevented. */
const INTERRUPTIONS: readonly (DenialCode | undefined)[] = [
  'REVOKED',
  'HALTED',
  'SUSPENDED',
  'WITHDRAWN',
  'CONFLICT',
];

/** One proposal under changed rules, fed with the judgments and the review that history holds for it. */
export class Rerun {
  recorded: LedgerEvent<'ProposalDecided'> | undefined;
  /** The tiers that it is put to under these rules. */
  tiers: readonly TierDemand[] = [];
  private outcome: ReplayDifference | undefined;
  private pending: PendingProposal | undefined;
  /** Those that it is not yet ready for. */
  private readonly reviews: LedgerEvent<'ProposalReviewed'>[] = [];
  private history = { invited: [] as readonly string[], wasInReview: false, wasPutToUser: false };

  constructor(
    state: WorkspaceState,
    readonly submitted: Submitted,
  ) {
    this.attempt(() => {
      const drawn = decideProposal(state, submitted);
      this.pending = pendingFrom(state, submitted, drawn);
      this.tiers = this.pending?.tiers ?? [];
      this.take(state, drawn, submitted.time);
    });
  }

  get isSettled(): boolean {
    return this.outcome !== undefined && this.recorded !== undefined;
  }

  /** `state` gives the changed state just before the event. */
  feed(event: LedgerEvent, state: () => WorkspaceState): void {
    if (event.type === 'ProposalDecided') this.recorded = event;
    if (this.outcome || !this.pending) return;
    const { pending, history } = this;
    if (event.type === 'ProposalRouted') {
      history.invited = event.data.invited;
      history.wasPutToUser = confirmDeadline(event.data) !== undefined;
    } else if (event.type === 'ReviewRequested') history.wasInReview = true;
    else if (event.type === 'ProposalDecided' && INTERRUPTIONS.includes(event.data.code)) {
      this.outcome = outcomeIn([event], pending.id);
    } else if (event.type === 'ProposalReviewed') {
      this.reviews.push(event);
      this.takeReviews(state(), event.time);
    } else if (event.type === 'ProposalConfirmed' && confirmDeadline(pending) !== undefined) {
      if (event.data.approve) this.pending = { ...pending, confirmation: event.position };
      this.advance(state(), event.time, event.data.approve ? undefined : event);
    } else if (event.type === 'DeadlinePassed' && this.wereAllAsked) {
      this.advance(state(), event.time);
    } else if (event.type === 'JudgmentGiven' && silentMonitors(pending).includes(event.actor)) {
      const isInTime = event.time < (lastDeadline(pending.tiers, [event.actor]) ?? '');
      if (isInTime) this.pending = withVerdict(pending, verdictIn(event));
      if (isInTime || this.wereAllAsked) this.advance(state(), event.time);
    } else if (event.type === 'ObserverTransitioned') {
      this.pending = withMonitorStopped(pending, event.data);
      if (this.pending !== pending && monitorsDenial(state(), this.pending, event.time))
        this.advance(state(), event.time);
    }
  }

  /** Once history has nothing more to say of it. */
  result(): ReplayDifference {
    if (this.outcome) return this.outcome;
    const { pending, recorded, submitted } = this;
    if (recorded?.data.code === 'DEADLINE' && this.wereAllAsked)
      return outcomeIn([recorded], submitted.position) as ReplayDifference;
    const needed = pending ? neededBy(pending) : 'a review';
    return {
      proposal: submitted.position,
      status: 'PENDING',
      explanation: `It would need ${needed}, which history does not hold.`,
      reasons: [],
    };
  }

  /** Silence counts only from those who were really asked. */
  private get wereAllAsked(): boolean {
    const { pending, history } = this;
    if (!pending || (confirmDeadline(pending) !== undefined && !history.wasPutToUser)) return false;
    if (isInReview(pending)) return history.wasInReview;
    if (pending.isReviewed) return true;
    return !history.wasInReview && pending.invited.every((id) => history.invited.includes(id));
  }

  /** A reviewer whom these rules do not name has no say. */
  private takeReviews(state: WorkspaceState, time: string): void {
    while (!this.outcome && this.pending && isInReview(this.pending)) {
      const review = this.reviews.shift();
      if (!review) return;
      const { approve } = review.data;
      if (reviewerRefusal(state, this.pending, requirePrincipal(state, review.actor), approve)) continue;
      if (approve) this.pending = withReview(state, this.pending, review);
      this.advance(state, time, approve ? undefined : review);
    }
  }

  private advance(state: WorkspaceState, time: string, refusal?: Step['refusal']): void {
    const { submitted, recorded } = this;
    const pending = withWait(this.pending as PendingProposal, {
      changedAt: state.pending.get(submitted.position)?.wait?.changedAt,
    });
    // The recorded state already holds its effects, against which it could not pass the gate again.
    const allowedBy = recorded?.data.status === 'APPROVED' ? [] : undefined;
    this.attempt(() =>
      this.take(state, advance(state, pending, submitted, { time, refusal, allowedBy }), time),
    );
  }

  private take(state: WorkspaceState, drawn: Conclusion[], time: string): void {
    this.outcome = outcomeIn(drawn, this.submitted.position);
    const request = drawn.find((conclusion) => conclusion.type === 'ReviewRequested');
    if (!request || !this.pending) return;
    this.pending = withWait(this.pending, { reviewDeadline: request.data.deadline });
    this.takeReviews(state, time);
  }

  private attempt(judge: () => void): void {
    try {
      judge();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.outcome = refusedOutcome(this.submitted.position, error);
    }
  }
}

function neededBy(pending: PendingProposal): string {
  if (isInReview(pending)) return 'a review';
  if (confirmDeadline(pending) !== undefined) return "the user's confirmation";
  return `a judgment by ${silentMonitors(pending).join(' or ')}`;
}
