// What the ledger must say, worked out from its inputs alone. It shares no code with the product.
import assert from 'node:assert/strict';

export const AGENTS = ['ann', 'bob', 'cy'];
export const MONITORS = ['a', 'b', 'c'];
export const JUDGING_MS = 2000;
export const REVIEW_MS = 3000;
export const LEASE_MS = 4000;
export const EPOCH_MS = Date.UTC(2026, 0, 1);
/** By the calendar, the tool `trade` is denied until then. */
export const EMBARGO_ENDS_MS = EPOCH_MS + 30 * 86_400_000;
const CLAIM_MS = 300_000;

const STANDING_AFTER: any = { SUSPEND: 'SUSPENDED', RESUME: 'ACTIVE', REVOKE: 'REVOKED' };

interface Proposal {
  id: number;
  agent: string;
  tool?: string;
  patch?: any[];
  verdicts: Map<string, string>;
  deadlineMs?: number;
  ibanThen?: string;
  /** APPROVED, or the denial's code. */
  outcome?: string;
  decidedMs?: number;
  isClaimed?: boolean;
  wasStopped?: boolean;
  isMisdated?: boolean;
}

export class Model {
  readonly proposals = new Map<number, Proposal>();
  readonly tree = { log: [] as string[], count: 0, iban: '' };
  isHalted = false;
  /** How far the ledger's time is ahead of the calendar. */
  offsetMs = 0;
  private readonly standings = new Map<string, string>();
  private hasLease = false;
  private leaseEndsMs = Infinity;
  private nowMs = 0;
  private decided: string[] = [];

  standingOf(agent: string) {
    const own = this.standings.get(agent) ?? 'ACTIVE';
    return this.isHalted && own !== 'REVOKED' ? 'HALTED' : own;
  }

  pending() {
    return [...this.proposals.values()].filter(({ outcome }) => !outcome);
  }

  /** Checks that the input could be recorded, and gives the decisions that must follow it. */
  take(input: any): string[] {
    assert(Date.parse(input.time) >= this.nowMs, 'time goes backwards');
    this.nowMs = Date.parse(input.time);
    if (input.type !== 'DeadlinePassed' && input.type !== 'LeaseExpired') {
      assert(!this.pending().some((each) => this.isOverdue(each)), 'an input goes before a deadline');
      assert(this.isHalted || this.nowMs < this.leaseEndsMs, 'an input goes before the end of the lease');
    }
    this.decided = [];
    this.inputs[input.type]?.(input, this.proposals.get(input.data.proposal)!);
    return this.decided;
  }

  private readonly inputs: Record<string, (input: any, proposal: Proposal) => void> = {
    PolicySet: ({ data }) => {
      this.hasLease = data.document.observer !== undefined;
      this.renewLease();
    },
    ClockCorrected: ({ data }) => {
      assert(data.offsetMs > this.offsetMs + 60_000, 'a clock that is not behind is corrected');
      this.offsetMs = data.offsetMs;
      for (const proposal of this.proposals.values()) proposal.isMisdated = proposal.outcome !== undefined;
    },
    HeartbeatSent: () => this.renewLease(),
    LeaseExpired: () => {
      assert(!this.isHalted && this.leaseEndsMs <= this.nowMs, 'the lease ends early, or twice');
      this.order('HALT');
    },
    TransitionOrdered: ({ data }) => this.order(data.action, data.subject),
    ProposalSubmitted: ({ position: id, actor: agent, data: { tool }, content: { patch } }) => {
      const proposal: Proposal = { id, agent, tool, patch, verdicts: new Map(), ibanThen: this.tree.iban };
      const [first] = patch ?? [];
      this.proposals.set(id, proposal);
      if (this.standingOf(agent) !== 'ACTIVE') this.decide(proposal, this.standingOf(agent));
      else if (tool === 'steal' || (tool === 'trade' && this.nowMs - this.offsetMs < EMBARGO_ENDS_MS))
        this.decide(proposal, 'FORBIDDEN');
      else if (first?.op === 'test' && first.value !== this.tree.count) this.decide(proposal, 'CONFLICT');
      else if (tool === 'pay' || first?.path === '/iban') proposal.deadlineMs = this.nowMs + JUDGING_MS;
      else if (tool === 'wire') proposal.deadlineMs = this.nowMs + REVIEW_MS;
      else this.decide(proposal, 'APPROVED');
    },
    JudgmentGiven: ({ actor, data: { verdict } }, proposal) => {
      assert(!proposal.verdicts.has(actor), 'a monitor judges twice');
      assert(this.nowMs < proposal.deadlineMs!, 'a judgment comes after the deadline');
      proposal.verdicts.set(actor, verdict);
      const agreeing = [...proposal.verdicts.values()].filter((each) => each === verdict).length;
      if (proposal.outcome || agreeing < 2) return;
      const isStale = proposal.patch && proposal.ibanThen !== this.tree.iban;
      this.decide(proposal, verdict === 'BAD' ? 'MONITORS' : isStale ? 'CONFLICT' : 'APPROVED');
    },
    ProposalReviewed: ({ data }, proposal) => this.decide(proposal, data.approve ? 'APPROVED' : 'REVIEW'),
    ProposalWithdrawn: (_, proposal) => this.decide(proposal, 'WITHDRAWN'),
    DeadlinePassed: (_, proposal) => {
      assert(this.isOverdue(proposal), 'a deadline fires early');
      this.decide(proposal, 'DEADLINE');
    },
    CallClaimed: ({ actor }, proposal) => {
      assert(!proposal.isClaimed, 'a call is claimed twice');
      assert(proposal.outcome === 'APPROVED' && proposal.agent === actor, 'a claim has no approval');
      assert.equal(this.standingOf(actor), 'ACTIVE', 'a call is claimed after a stop');
      assert(!proposal.wasStopped, 'an approval outlasts a stop');
      assert(this.nowMs - proposal.decidedMs! <= CLAIM_MS, 'a claim comes too late');
      assert(!proposal.isMisdated, 'an approval outlasts a correction of the clock');
      proposal.isClaimed = true;
    },
  };

  private order(action: string, subject = '') {
    if (action in STANDING_AFTER) this.standings.set(subject, STANDING_AFTER[action]);
    else this.isHalted = action === 'HALT';
    if (action === 'LIFT_HALT') this.renewLease();
    for (const proposal of this.proposals.values())
      proposal.wasStopped ||= this.standingOf(proposal.agent) !== 'ACTIVE';
    for (const proposal of this.pending()) {
      if (this.standingOf(proposal.agent) !== 'ACTIVE')
        this.decide(proposal, this.standingOf(proposal.agent));
    }
  }

  private decide(proposal: Proposal, outcome: string) {
    assert(!proposal.outcome, 'a proposal is decided twice');
    Object.assign(proposal, { outcome, decidedMs: this.nowMs });
    this.decided.push(`${proposal.id} ${outcome}`);
    const write = outcome === 'APPROVED' && proposal.patch?.at(-1);
    if (write?.path === '/log/-') this.tree.log.push(write.value);
    else if (write) Object.assign(this.tree, { [write.path.slice(1)]: write.value });
  }

  private renewLease() {
    if (this.hasLease) this.leaseEndsMs = this.nowMs + LEASE_MS;
  }

  private isOverdue({ deadlineMs = Infinity }: Proposal) {
    return deadlineMs <= this.nowMs;
  }
}
