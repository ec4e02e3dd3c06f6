import type { AccessCounts, DataOf } from '@docket/events';
import type { AccessRow, GrantRow, OpenAccessReview, RowVerdict } from '../../model/access-review-book';
import { isInForce, type Grant } from '../../model/grant-book';
import { personOf } from '../../model/owners';
import type { WorkspaceState } from '../../model/state';
import { RowHolders } from './holders';

export type RowStatus = 'UNDECIDED' | 'KEPT' | 'TO_END' | 'ENDED' | 'GONE';
export type AccessTally = Omit<DataOf<'AccessReviewCounted'>, 'accessReview'>;

const COUNTED_AS = {
  UNDECIDED: 'undecided',
  KEPT: 'kept',
  TO_END: 'toEnd',
  ENDED: 'ended',
  GONE: 'gone',
} as const satisfies Record<RowStatus, keyof AccessCounts>;

/** How rows stand at one moment. */
export class RowStatuses {
  readonly holders: RowHolders;

  constructor(
    private readonly state: WorkspaceState,
    private readonly time: string,
  ) {
    this.holders = new RowHolders(state, time);
  }

  grantInForce(row: GrantRow): Grant | undefined {
    const grant = this.state.grants.get(row.grant);
    return grant && isInForce(grant, this.time) ? grant : undefined;
  }

  isHeld(row: AccessRow): boolean {
    if (row.kind !== 'ROLE') return this.grantInForce(row) !== undefined;
    const principal = this.state.principals.get(row.holder);
    return (
      principal !== undefined && principal.ownStanding !== 'REVOKED' && principal.roles.includes(row.role)
    );
  }

  /** A verdict in the holder's favour counts for nothing while its reviewer holds the row, as after joining its group. */
  verdictOn(row: AccessRow): RowVerdict | undefined {
    const { decision, kind } = row;
    const isInFavour = decision?.verdict === (kind === 'DENY' ? 'END' : 'KEEP');
    return isInFavour && this.holders.isOwn(row, decision.reviewer) ? undefined : decision;
  }

  statusOf(row: AccessRow): RowStatus {
    const verdict = this.verdictOn(row)?.verdict;
    if (!this.isHeld(row)) return verdict === 'END' ? 'ENDED' : 'GONE';
    if (verdict === undefined) return 'UNDECIDED';
    return verdict === 'END' ? 'TO_END' : 'KEPT';
  }

  tally(review: OpenAccessReview, onUndecided?: (row: AccessRow) => void): AccessTally {
    const counts = { undecided: 0, kept: 0, toEnd: 0, ended: 0, gone: 0, noReviewer: 0, keptByGiver: 0 };
    const reviewers = new Map<string, AccessTally['reviewers'][number]>();
    const rolesLeft: AccessTally['rolesLeft'] = [];
    for (const row of review.rows()) {
      const status = this.statusOf(row);
      counts[COUNTED_AS[status]]++;
      if (status === 'UNDECIDED') onUndecided?.(row);
      if (status === 'UNDECIDED' && !this.holders.hasReviewer(row)) counts.noReviewer++;
      if (status === 'TO_END' && row.kind === 'ROLE')
        rolesLeft.push({ principal: row.holder, role: row.role });
      const decision = this.verdictOn(row);
      if (!decision) continue;
      const { reviewer: principal, verdict } = decision;
      const reviewer = reviewers.get(principal) ?? { principal, kept: 0, rejected: 0 };
      reviewer[verdict === 'KEEP' ? 'kept' : 'rejected']++;
      reviewers.set(principal, reviewer);
      if (status === 'KEPT' && row.kind !== 'ROLE' && this.isSamePerson(row.givenBy, principal))
        counts.keptByGiver++;
    }
    return { counts, reviewers: [...reviewers.values()], rolesLeft };
  }

  private isSamePerson(one: string, other: string): boolean {
    return personOf(this.state, one) === personOf(this.state, other);
  }
}
