// An import has the time of its importing, not of its call. All that is known is that a run's calls lay close together.
import type { LedgerEvent } from '@docket/events';
import { BudgetAccount, type BudgetTerms } from '../../model/budget-account';
import type { Submitted } from '../../model/pending-proposal';
import type { Shares } from './own-budgets';

/** For a run that does not say how long it took. */
const ASSUMED_SECONDS = 3600;
/** A run's calls follow it closely, so only those that are imported side by side need to be kept. */
const RUNS_KEPT = 1000;

interface Run {
  lengthMs: number;
  accounts: Map<string, BudgetAccount>;
}

/** Counts the calls of each imported run together, under the budgets whose window is no shorter than the run. */
export class ImportedRuns {
  private readonly runs = new Map<number | undefined, Run>();

  feed(event: LedgerEvent): void {
    if (event.type !== 'AttemptImported') return;
    const { seconds = ASSUMED_SECONDS } = event.data;
    this.runs.set(event.position, { lengthMs: seconds * 1000, accounts: new Map() });
    if (this.runs.size > RUNS_KEPT) this.runs.delete(this.runs.keys().next().value);
  }

  accountOf({ data }: Submitted, budget: BudgetTerms): BudgetAccount | undefined {
    const run = this.runs.get(data.attempt);
    if (!run || budget.windowMs < run.lengthMs) return undefined;
    const account = run.accounts.get(budget.name) ?? new BudgetAccount(budget);
    run.accounts.set(budget.name, account);
    return account;
  }

  /** They stay pending, so that none leaves the window however long the import takes. */
  spend({ position, data }: Submitted, shares: Shares): void {
    for (const [name, share] of shares)
      this.runs.get(data.attempt)?.accounts.get(name)?.add(position, share, 0);
  }
}
