import type { LedgerEvent } from '@docket/events';
import { policyOf } from '../../gate/policy';
import type { BudgetAccount, BudgetTerms } from '../../model/budget-account';
import type { SessionReader } from '../../model/checks';
import type { Submitted } from '../../model/pending-proposal';
import type { StandIns } from '../../model/stand-ins';
import type { WorkspaceState } from '../../model/state';
import { ChangedRules, policyIn, type WhatIf } from './changed-rules';
import { ImportedRuns } from './imported-runs';
import { budgetsIn, counterpartOf, measure, type Measured, type WrittenBudget } from './own-budgets';
import { Rerun, type Reach } from './rerun';
import { Spending } from './spending';
import { unrecordedSession, WatchedSession, type MessageRecording } from './unrecorded';

/** One set of rules over the recorded history, with its own count of each budget. */
export class Side {
  readonly spending: Spending;
  private readonly rules: ChangedRules;
  private readonly imports = new ImportedRuns();
  /** Absent where the recorded policy applies. */
  private readonly ownBudgets: WrittenBudget[] | undefined;

  constructor(
    private readonly state: WorkspaceState,
    private readonly whatIf: WhatIf,
    private readonly messages: MessageRecording,
  ) {
    const policy = policyIn(whatIf);
    this.rules = new ChangedRules(whatIf, state.time);
    this.ownBudgets = policy === undefined ? undefined : budgetsIn(policy);
    this.spending = new Spending(state, this.ownBudgets);
    for (const submitted of state.undecided.values()) this.follow(submitted);
  }

  get hasBudgets(): boolean {
    return this.spending.book.size > 0;
  }

  /** Call with each event before it is folded. */
  feed(event: LedgerEvent): void {
    this.spending.feed(event);
    this.imports.feed(event);
    this.rules.note(event);
  }

  /** Decides a proposal again. It spends as these rules decide it. */
  rerun(submitted: Submitted): Rerun {
    const rerun = new Rerun(submitted, (reach) => this.stateFor(submitted, reach));
    const { imported, drill } = submitted.data;
    if (imported) this.imports.spend(submitted, rerun.shares);
    else if (this.hasBudgets && !drill) {
      const { shares } = rerun;
      const own = shares.filter(([name]) => this.spending.uncounted.has(name));
      const measured = shares.length > 0 ? { shares: own, isPartial: false } : this.measure(submitted);
      this.spending.open(submitted, rerun, measured);
    }
    return rerun;
  }

  /** For a proposal that is not decided again. It spends as history decided it. */
  follow(submitted: Submitted): void {
    const measured = submitted.data.imported || submitted.data.drill ? undefined : this.measure(submitted);
    if (measured && (measured.isPartial || measured.shares.length > 0))
      this.spending.open(submitted, undefined, measured);
  }

  private measure(submitted: Submitted): Measured | undefined {
    const { uncounted } = this.spending;
    return uncounted.size === 0 ? undefined : measure(this.rules.over(this.state), submitted, uncounted);
  }

  private stateFor(submitted: Submitted, reach: Reach): WorkspaceState {
    const standIns: StandIns = {
      accountOf: (budget, isShadow) => {
        reach.budgets.add(budget.name);
        return this.accountOf(submitted, budget, isShadow);
      },
      sessionOver: (recorded) => this.sessionOver(submitted, recorded, reach),
    };
    return Object.assign(this.rules.over(this.state), { budgets: this.spending.book, standIns });
  }

  /** History held an import against the limit alone, so counting its run under the same budget would flip it. */
  private accountOf(submitted: Submitted, budget: BudgetTerms, isShadow: boolean): BudgetAccount | undefined {
    if (!submitted.data.imported) return this.spending.book.accountOf(budget, isShadow);
    const own = this.ownBudgets?.find(({ name }) => name === budget.name);
    const isNew = own && (this.whatIf.today ?? own.max < (counterpartOf(own, this.state)?.max ?? Infinity));
    return isNew ? this.imports.accountOf(submitted, budget) : undefined;
  }

  private sessionOver(
    { data }: Submitted,
    recorded: SessionReader | undefined,
    reach: Reach,
  ): SessionReader | undefined {
    const { state, ownBudgets, messages } = this;
    if (!recorded) return data.imported ? unrecordedSession(reach) : undefined;
    return new WatchedSession(recorded, reach, {
      lacksMemory: (name) => !ownBudgets && !policyOf(state).remember.has(name),
      messages: messages.gapIn(state.sessions.get(data.sessionKey)),
    });
  }
}
