import type { LedgerEvent } from '@docket/events';
import type { WorkspaceState } from '../model/state';
import { ChangedRules, type WhatIf } from './changed-rules';
import { Coverage } from './coverage';
import { isSameOutcome, type ReplayDifference } from './outcome';
import { Rerun } from './rerun';

type Decided = LedgerEvent<'ProposalDecided'>;

/** Gives false if the decision cannot be made again, since content was erased. */
export type Report = (recorded: Decided, difference: ReplayDifference | undefined) => boolean;

/** One proposal under the changed rules, and for a preview also under today's. */
interface Trial {
  changed: Rerun;
  today?: Rerun;
}

const FIRST_SWEEP = 1000;

/** Follows each proposal under changed rules, from its submission to its last judgment, and reports it once. */
export class WhatIfRun {
  readonly coverage: Coverage;
  private readonly rules: ChangedRules;
  private readonly todaysRules: ChangedRules | undefined;
  private readonly open = new Map<number, Trial>();
  private sweepAt = FIRST_SWEEP;

  constructor(
    private readonly state: WorkspaceState,
    private readonly whatIf: WhatIf,
    private readonly report: Report,
  ) {
    const { today, monitors, changes = [] } = whatIf;
    this.coverage = new Coverage(changes);
    this.rules = new ChangedRules(whatIf, state.time);
    this.todaysRules = today && new ChangedRules({ today, monitors }, state.time);
  }

  covers(proposal: number): boolean {
    return this.whatIf.only?.has(proposal) ?? true;
  }

  /** Call before the event is folded into the state. */
  feed(event: LedgerEvent): void {
    const { state, rules, todaysRules } = this;
    if (event.type === 'ProposalSubmitted' && this.covers(event.position)) {
      if (this.open.size >= this.sweepAt) this.sweep();
      this.open.set(event.position, {
        changed: new Rerun(rules.over(state), event),
        today: todaysRules && new Rerun(todaysRules.over(state), event),
      });
    } else if (event.type === 'ObserverTransitioned') {
      for (const trial of this.open.values()) this.pass(event, trial);
    } else if ('proposal' in event.data && typeof event.data.proposal === 'number') {
      const trial = this.open.get(event.data.proposal);
      if (trial) this.pass(event, trial);
      if (trial?.changed.isSettled && trial.today?.isSettled !== false)
        this.close(event.data.proposal, trial);
    }
    rules.note(event);
  }

  /** A proposal that is still pending has no recorded decision to differ from. */
  finish(): void {
    for (const [proposal, trial] of this.open) this.close(proposal, trial);
  }

  /** The earliest proposal that may yet be reported. */
  firstOpen(): number | undefined {
    for (const [proposal, trial] of this.open) {
      if (this.state.pending.get(proposal) ?? this.state.undecided.has(proposal)) return proposal;
      this.close(proposal, trial);
    }
    return undefined;
  }

  private pass(event: LedgerEvent, { changed, today }: Trial): void {
    const { state, rules, todaysRules } = this;
    changed.feed(event, () => rules.over(state));
    if (todaysRules) today?.feed(event, () => todaysRules.over(state));
  }

  /** Lets go of those that no monitor can judge any more. */
  private sweep(): void {
    for (const [proposal, trial] of this.open)
      if (!this.state.pending.get(proposal)) this.close(proposal, trial);
    this.sweepAt = Math.max(FIRST_SWEEP, 2 * this.open.size);
  }

  private close(proposal: number, { changed, today }: Trial): void {
    this.open.delete(proposal);
    const { recorded } = changed;
    if (!recorded) return;
    const now = changed.result();
    const { status, code } = today?.result() ?? recorded.data;
    const before = { status, code };
    const difference = isSameOutcome(before, now) ? undefined : { ...now, ...(today && { today: before }) };
    if (this.report(recorded, difference) && today) this.coverage.add(today, changed);
  }
}
