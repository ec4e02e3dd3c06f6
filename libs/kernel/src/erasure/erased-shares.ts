// A guess can be tested against a bucket, so no share of an erased key keeps its own.
import type { LedgerEvent, Share } from '@docket/events';
import { jsonEqual, type Json } from '@docket/json';
import { isSealed, type BucketSealer } from '../model/budget-account';
import type { WorkspaceState } from '../model/state';
import { bucketOf } from '../rules/policy/bucket';

export class ErasedShares {
  private readonly earliestProposals: ReadonlyMap<string, number>;
  private readonly size: number;
  private readonly salt: string;
  private readonly seal: BucketSealer | undefined;
  private readonly rewrittenProposals = new Set<number>();

  /** As of today's state. A share that has lapsed never counts again. */
  constructor({ budgets, size, keySalt, sealBucket }: WorkspaceState) {
    [this.earliestProposals, this.size] = [budgets.earliestProposals(), size];
    [this.salt, this.seal] = [keySalt, sealBucket];
  }

  /** Call with each event in order, and its rewritten content if it has any. Gives that with the buckets replaced. */
  rewrite(event: LedgerEvent, rewritten: Json | undefined): Json | undefined {
    if (event.type === 'ProposalSubmitted' && rewritten !== undefined)
      this.rewrittenProposals.add(event.position);
    if (event.type !== 'BudgetSpent' && event.type !== 'CallClaimed') return rewritten;
    const { proposal, budgets = [] } = event.data;
    const stored = event.content?.shares;
    if (!stored) return rewritten;
    const shares = ((rewritten as { shares: Share[] } | undefined)?.shares ?? stored).map((share, index) => {
      const budget = budgets[index] ?? '';
      // A long key is not stored, and may have held any text of its proposal.
      const isErased =
        share.per === undefined
          ? share.bucket !== 0 && this.rewrittenProposals.has(proposal)
          : !jsonEqual(share.per, stored[index]?.per);
      if (!isErased) return share;
      const hasLapsed =
        event.position < this.size && proposal < (this.earliestProposals.get(budget) ?? Infinity);
      // What stands in its place now is no secret.
      if (hasLapsed && share.per !== undefined)
        return { ...share, bucket: bucketOf(this.salt, budget, share.per) };
      return isSealed(share.bucket) ? share : { ...share, bucket: this.sealed(share.bucket) };
    });
    return jsonEqual(shares, stored) ? rewritten : { shares };
  }

  private sealed(bucket: number): number {
    const sealed = this.seal?.(bucket);
    if (sealed === undefined) throw new Error("Only a server's own state can seal a bucket.");
    return sealed;
  }
}
