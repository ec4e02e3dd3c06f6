// A guess can be tested against a bucket, so an erased key keeps its own only while that still counts.
import type { LedgerEvent, Share } from '@docket/events';
import { jsonEqual, type Json } from '@docket/json';
import type { WorkspaceState } from '../model/state';
import { bucketOf } from '../rules/policy/bucket';

export class LapsedShares {
  private readonly earliestProposals: ReadonlyMap<string, number>;
  private readonly size: number;
  private readonly salt: string;

  /** As of today's state. A share that has lapsed never counts again. */
  constructor({ budgets, size, keySalt }: WorkspaceState) {
    [this.earliestProposals, this.size, this.salt] = [budgets.earliestProposals(), size, keySalt];
  }

  /** An event's rewritten content, in which each lapsed share whose key has changed has that key's bucket. */
  forget(event: LedgerEvent, rewritten: Json): Json {
    if ((event.type !== 'BudgetSpent' && event.type !== 'CallClaimed') || event.position >= this.size)
      return rewritten;
    const { proposal, budgets = [] } = event.data;
    const shares = (rewritten as { shares: Share[] }).shares.map((share, index) => {
      const budget = budgets[index] ?? '';
      const hasLapsed = proposal < (this.earliestProposals.get(budget) ?? Infinity);
      if (!hasLapsed || share.per === undefined || jsonEqual(share.per, event.content?.shares[index]?.per))
        return share;
      return { ...share, bucket: bucketOf(this.salt, budget, share.per) };
    });
    return { shares };
  }
}
