import type { LedgerEvent } from '@docket/events';
import type { WorkspaceState } from '../model/state';
import { ChangedRules, type WhatIf } from './changed-rules';
import type { ReplayDifference } from './outcome';
import { Rerun } from './rerun';

export type Report = (recorded: LedgerEvent<'ProposalDecided'>, now: ReplayDifference) => void;

const FIRST_SWEEP = 1000;

/** Follows each proposal under changed rules, from its submission to its last judgment, and reports it once. */
export class WhatIfRun {
  private readonly rules: ChangedRules;
  private readonly open = new Map<number, Rerun>();
  private sweepAt = FIRST_SWEEP;

  constructor(
    private readonly state: WorkspaceState,
    whatIf: WhatIf,
    private readonly report: Report,
  ) {
    this.rules = new ChangedRules(whatIf, state.time);
  }

  /** Call before the event is folded into the state. */
  feed(event: LedgerEvent): void {
    const changed = (): WorkspaceState => this.rules.over(this.state);
    if (event.type === 'ProposalSubmitted') {
      if (this.open.size >= this.sweepAt) this.sweep();
      this.open.set(event.position, new Rerun(changed(), event));
    } else if (event.type === 'ObserverTransitioned') {
      for (const rerun of this.open.values()) rerun.feed(event, changed);
    } else if ('proposal' in event.data && typeof event.data.proposal === 'number') {
      const rerun = this.open.get(event.data.proposal);
      rerun?.feed(event, changed);
      if (rerun?.isSettled) this.close(event.data.proposal, rerun);
    }
    this.rules.note(event);
  }

  /** A proposal that is still pending has no recorded decision to differ from. */
  finish(): void {
    for (const [proposal, rerun] of this.open) this.close(proposal, rerun);
  }

  /** The earliest proposal that may yet be reported. */
  firstOpen(): number | undefined {
    for (const [proposal, rerun] of this.open) {
      if (this.state.pending.get(proposal) ?? this.state.undecided.has(proposal)) return proposal;
      this.close(proposal, rerun);
    }
    return undefined;
  }

  /** Lets go of those that no monitor can judge any more. */
  private sweep(): void {
    for (const [proposal, rerun] of this.open)
      if (!this.state.pending.get(proposal)) this.close(proposal, rerun);
    this.sweepAt = Math.max(FIRST_SWEEP, 2 * this.open.size);
  }

  private close(proposal: number, rerun: Rerun): void {
    this.open.delete(proposal);
    if (rerun.recorded) this.report(rerun.recorded, rerun.result());
  }
}
