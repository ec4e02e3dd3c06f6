// A policy's budgets and what is spent of them, for showing.
import type { Json } from '@docket/json';
import type { PolicyDocument } from '../../gate/policy';
import { budgetTermsOf } from '../../gate/stages/budgets';
import { decimalOf, differenceOf, numberOf, sumOf } from '../../model/decimal';
import type { WorkspaceState } from '../../model/state';
import { millisecondsOf } from '../../model/time';

type WrittenBudget = NonNullable<PolicyDocument['budgets']>[number];

export interface Spending {
  bucket: number;
  per?: Json;
  spent: number;
  remaining: number;
}

export function budgetsOf({ policy }: WorkspaceState): (WrittenBudget & { counts: string })[] {
  const { budgets = [] } = (policy?.document ?? {}) as PolicyDocument;
  return budgets.map((budget) => ({ ...budget, counts: budget.counts ?? 'claimed' }));
}

/** For each key that holds a share at that time, in no order. */
export function spendingOf(state: WorkspaceState, name: string, isShadow: boolean, time: string): Spending[] {
  const budget = budgetsOf(state).find((each) => each.name === name);
  const account = budget && state.budgets.accountOf(budgetTermsOf(budget), isShadow);
  if (!account) return [];
  const max = decimalOf(budget.max);
  const buckets = new Map(account.bucketsAt(millisecondsOf(time)).map((bucket) => [bucket.id, bucket]));
  // An erased key that has come again counts as one, as it does at the gate.
  for (const bucket of account.hasSealedShares ? buckets.values() : []) {
    const sealed = buckets.get(state.sealBucket?.(bucket.id) ?? NaN);
    if (!sealed) continue;
    bucket.total = sumOf(bucket.total, sealed.total);
    buckets.delete(sealed.id);
  }
  return [...buckets.values()].map(({ id, per, total }) => ({
    bucket: id,
    per,
    spent: numberOf(total),
    remaining: Math.max(0, numberOf(differenceOf(max, total))),
  }));
}
