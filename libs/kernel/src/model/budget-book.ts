import type { Payload } from '@docket/events';
import { BudgetAccount, type BudgetTerms, type FlatAccount } from './budget-account';
import { millisecondsOf } from './time';

/** Shadow calls have as many again. */
export const SHARE_LIMITS = { perBudget: 100_000, inAll: 200_000 };

type FlatBudget = [live: FlatAccount, shadow: FlatAccount];

/** What has been spent of each budget of the policy. */
export class BudgetBook {
  private byName = new Map<string, [live: BudgetAccount, shadow: BudgetAccount]>();
  /** Those with any share. */
  private inUse: BudgetAccount[] = [];
  private lapsedAt = '';

  constructor(budgets: Iterable<FlatBudget> = []) {
    for (const [live, shadow] of budgets)
      this.byName.set(live.terms.name, [BudgetAccount.restore(live), BudgetAccount.restore(shadow)]);
    this.listInUse();
  }

  all(): FlatBudget[] {
    return Array.from(this.byName.values(), ([live, shadow]) => [live.flatten(), shadow.flatten()]);
  }

  get size(): number {
    return this.byName.size;
  }

  /** Whether retention has dropped something that a decision at that time rested on. */
  isInexactAt(time: string): boolean {
    const isInexact = ({ isIncomplete, inexactUntilMs }: BudgetAccount): boolean =>
      isIncomplete || millisecondsOf(time) < inexactUntilMs;
    return this.size > 0 && [...this.byName.values()].some((accounts) => accounts.some(isInexact));
  }

  /** The names of the budgets in which an erased key still counts. */
  withSealedShares(): string[] {
    return this.inUse.flatMap(({ hasSealedShares, terms }) => (hasSealedShares ? terms.name : []));
  }

  /** By budget: the earliest proposal whose share still counts. */
  earliestProposals(): Map<string, number> {
    return new Map(
      Array.from(this.byName, ([name, accounts]) => [
        name,
        Math.min(...accounts.map((each) => each.earliestProposal())),
      ]),
    );
  }

  /** How many shares all budgets hold at that time. */
  sharesAt(time: string): number {
    return this.inUse.reduce((sum, account) => sum + account.sizeAt(millisecondsOf(time)), 0);
  }

  /** Nothing if the budget is not the one that this book counts. */
  accountOf({ name, definition }: BudgetTerms, isShadow: boolean): BudgetAccount | undefined {
    const account = this.byName.get(name)?.[isShadow ? 1 : 0];
    return account?.terms.definition === definition ? account : undefined;
  }

  /** Whether a proposal has a share that is not yet spent for good. */
  holds(name: string, proposal: number, isShadow: boolean, time: string): boolean {
    return this.byName.get(name)?.[isShadow ? 1 : 0].heldBy(proposal, millisecondsOf(time)) !== undefined;
  }

  hasRoomIn(account: BudgetAccount, isShadow: boolean, nowMs: number): boolean {
    if (this.inUse.reduce((sum, { size }) => sum + size, 0) < SHARE_LIMITS.perBudget) return true;
    if (account.sizeAt(nowMs) >= SHARE_LIMITS.perBudget) return false;
    let shares = 0;
    for (const accounts of this.byName.values()) shares += accounts[isShadow ? 1 : 0].sizeAt(nowMs);
    return shares < SHARE_LIMITS.inAll;
  }

  /** A budget keeps its shares for as long as it keeps its name and its definition. */
  setTerms(budgets: readonly BudgetTerms[]): void {
    const renewed = (terms: BudgetTerms, isShadow: boolean): BudgetAccount =>
      Object.assign(this.accountOf(terms, isShadow) ?? new BudgetAccount(terms), { terms });
    this.byName = new Map(
      budgets.map((terms) => [terms.name, [renewed(terms, false), renewed(terms, true)]]),
    );
    this.lapsedAt = '';
    this.listInUse();
  }

  spend({ data, content }: Payload<'BudgetSpent'>, time: string): void {
    const nowMs = millisecondsOf(time);
    data.budgets.forEach((name, index) => {
      const account = this.byName.get(name)?.[data.shadow ? 1 : 0];
      if (!account) return;
      if (!this.inUse.includes(account)) this.inUse.push(account);
      account.add(data.proposal, content.shares[index], nowMs);
      if (data.status !== 'PENDING') account.move(data.proposal, STATUSES[data.status], nowMs);
    });
  }

  move(proposal: number, to: keyof typeof STATUSES, time: string): void {
    for (const account of this.inUse) account.move(proposal, STATUSES[to], millisecondsOf(time));
  }

  finish(proposal: number, hasFailed: boolean): void {
    for (const account of this.inUse) account.finish(proposal, hasFailed);
  }

  giveBack(proposal: number): void {
    for (const account of this.inUse) account.giveBack(proposal);
  }

  dropLapsed(time: string): void {
    if (this.inUse.length === 0 || time === this.lapsedAt) return;
    this.lapsedAt = time;
    for (const account of this.inUse) account.dropLapsed(millisecondsOf(time));
    this.inUse = this.inUse.filter(({ size }) => size > 0);
  }

  private listInUse(): void {
    this.inUse = [...this.byName.values()].flat().filter(({ size }) => size > 0);
  }
}

const STATUSES = { APPROVED: 'approved', CLAIMED: 'running', APPLIED: 'spent' } as const;
