import { isInput, type LedgerEvent } from '@docket/events';
import { evolve } from '../kernel';
import { RULES_VERSION } from '../model/former-rules';
import type { WorkspaceState } from '../model/state';
import { CallAudit } from './call-audit';
import type { WhatIf } from './changed-rules';
import { ReplayedCommand } from './command';
import type { Coverage } from './coverage';
import { isStop } from './erased';
import { LabelAudit } from './label-audit';
import type { ReplayDifference } from './outcome';
import { SessionAudit } from './session-audit';
import { WhatIfRun } from './what-if';

export interface ReplayTally {
  decisions: number;
  matched: number;
  diverged: number;
  erased: number;
  /** Among the diverged: those that name another version of the rules than the one in force at their position. */
  otherRules: number;
  /** Those that were made, and so replayed, under an earlier version of the rules. */
  earlierRules: number;
  /** Among the matched: those that version 1 would have decided otherwise on another Node, by a time zone. */
  ambiguousTimeZone: number;
  /** Inputs that the kernel would refuse, or draw other conclusions from, though no decision differs. */
  divergedInputs: number;
}

type Decided = LedgerEvent<'ProposalDecided'>;

/**
 * Decides recorded inputs again. The state always follows the recorded events, so each input is
 * judged as things stood at its moment and differences do not cascade.
 */
export class Replayer {
  readonly tally: ReplayTally = {
    decisions: 0,
    matched: 0,
    diverged: 0,
    erased: 0,
    otherRules: 0,
    earlierRules: 0,
    ambiguousTimeZone: 0,
    divergedInputs: 0,
  };
  /** In ledger order, once finished, and without those that were taken. */
  readonly differences: ReplayDifference[] = [];
  private readonly whatIf: WhatIfRun | undefined;
  private readonly audits: (CallAudit | LabelAudit | SessionAudit)[];
  /** Proposals that are not counted yet, and whose decision depends on erased content. */
  private readonly erased = new Set<number>();
  private open: ReplayedCommand | undefined;

  constructor(
    private readonly state: WorkspaceState,
    whatIf?: WhatIf,
  ) {
    this.audits = whatIf ? [] : [new CallAudit(state), new LabelAudit(state), new SessionAudit(state)];
    this.whatIf = whatIf && new WhatIfRun(state, whatIf, (then, difference) => this.count(then, difference));
  }

  get coverage(): Coverage | undefined {
    return this.whatIf?.coverage;
  }

  feed(event: LedgerEvent): void {
    let isTruthful = true;
    for (const audit of this.audits) if (!audit.accepts(event)) isTruthful = false;
    if (isInput(event)) {
      this.compare();
      // A what-if needs the recorded rules only to tell a flip from the work of an erasure.
      const isNeeded = !this.whatIf || this.state.erasedTrees.length > 0;
      if (isNeeded) this.open = new ReplayedCommand(this.state, event, isTruthful);
    } else if (this.open && this.open.input.position === event.cause) {
      this.open.add(event);
    } else if (!this.whatIf) {
      this.tally.divergedInputs++;
    }
    if (event.type === 'ProposalDecided') this.noteDecision(event);
    this.whatIf?.feed(event);
    evolve(this.state, event);
  }

  /** Call after the last event. Without a what-if, it may be called after any input's last conclusion. */
  finish(): void {
    this.compare();
    this.whatIf?.finish();
    this.differences.sort((a, b) => a.proposal - b.proposal);
  }

  /** Takes out the differences that no later one can precede, so that a long replay need not hold them all. */
  takeSettled(): ReplayDifference[] {
    const { differences, open, state } = this;
    const uncompared = (open?.recorded ?? []).flatMap(({ type, data }) =>
      type === 'ProposalDecided' ? data.proposal : [],
    );
    const [undecided = Infinity] = state.undecided.keys();
    const bound = uncompared.reduce(
      (a, b) => Math.min(a, b),
      Math.min(undecided, this.whatIf?.firstOpen() ?? Infinity),
    );
    differences.sort((a, b) => a.proposal - b.proposal);
    return differences.splice(0, differences.findLastIndex(({ proposal }) => proposal < bound) + 1);
  }

  private noteDecision(decided: Decided): void {
    if (this.whatIf?.covers(decided.data.proposal) === false) return;
    const { rulesVersion } = this.state;
    if (rulesVersion < RULES_VERSION) this.tally.earlierRules++;
    if (decided.data.rulesVersion !== rulesVersion) this.tally.otherRules++;
    else if (this.dependsOnErased(decided)) this.erased.add(decided.data.proposal);
  }

  /** Always if its own content was erased. If only a tree's was, then only where it now comes out otherwise. */
  private dependsOnErased(decided: Decided): boolean {
    const { proposal, code } = decided.data;
    const isOwnErased = (decided.erased ?? this.state.undecided.get(proposal)?.erased) !== undefined;
    if (!isOwnErased && !this.open?.isTouched) return false;
    const now = this.open?.differenceFrom(decided);
    if (!now) return isOwnErased;
    return isStop(code) ? this.open?.isTouched === true && this.open.hasStopForProposals : !isStop(now.code);
  }

  private compare(): void {
    const { open } = this;
    this.open = undefined;
    if (!open || this.whatIf) return;
    const likeness = open.compare();
    const isSame = likeness !== 'different';
    const decisions = open.recorded.filter((event) => event.type === 'ProposalDecided');
    const differences = isSame ? [] : decisions.map((decided) => open.differenceFrom(decided));
    decisions.forEach((decided, index) => this.count(decided, differences[index]));
    if (likeness === 'ambiguous') this.tally.ambiguousTimeZone += decisions.length;
    if (!isSame && !differences.some(Boolean) && !open.isTouched) this.tally.divergedInputs++;
  }

  /** Gives false for a decision that rests on erased content. */
  private count(recorded: Decided, difference: ReplayDifference | undefined): boolean {
    this.tally.decisions++;
    const isErased = this.erased.delete(recorded.data.proposal);
    this.tally[isErased ? 'erased' : difference ? 'diverged' : 'matched']++;
    if (difference && !isErased) this.differences.push(difference);
    return !isErased;
  }
}
