import type { LedgerEvent, TierDemand } from '@docket/events';
import type { Path } from '@docket/json';

export type Submitted = LedgerEvent<'ProposalSubmitted'>;

export interface MonitorVerdict {
  readonly monitor: string;
  readonly position: number;
  readonly approves: boolean;
}

/** What matters only until the decision. */
export interface Wait {
  readonly bytes: number;
  /** The proposer's, at submission: a label says nothing of a later one. */
  readonly runtime?: string;
  readonly touches?: { tree: string; paths: Path[] };
  /** The first position at which something that it touches was changed. */
  readonly changedAt?: number;
  /** The next of its deadlines. */
  readonly deadline?: string;
  /** Set once it is put to review. */
  readonly reviewDeadline?: string;
}

/** A proposal in a tier. It is kept after its decision for as long as a monitor's verdict is still pending. */
export interface PendingProposal {
  readonly id: number;
  readonly agent: string;
  readonly isDrill: boolean;
  readonly tiers: readonly TierDemand[];
  readonly invited: readonly string[];
  readonly verdicts: readonly MonitorVerdict[];
  /** Monitors that were stopped meanwhile, whose approval no longer counts. */
  readonly discounted: readonly string[];
  /** The reviews that approved it. */
  readonly reviews?: readonly { reviewer: string; position: number }[];
  /** Set once those were enough. */
  readonly isReviewed?: true;
  /** The position of the user's yes. */
  readonly confirmation?: number;
  /** The position at which asking the user was left to the host. */
  readonly delegation?: number;
  readonly wait?: Wait;
}

export function isPutToReview({ tiers }: PendingProposal): boolean {
  return tiers.some(({ reviewSeconds }) => reviewSeconds !== undefined);
}

/** Whether it stands in the reviewers' queue. */
export function isInReview({ wait, isReviewed }: PendingProposal): boolean {
  return wait?.reviewDeadline !== undefined && !isReviewed;
}

/** Nothing unless it still needs the user's yes. */
export function confirmDeadline({
  tiers,
  confirmation,
  delegation,
}: Pick<PendingProposal, 'tiers' | 'confirmation' | 'delegation'>): string | undefined {
  if ((confirmation ?? delegation) !== undefined) return undefined;
  return tiers.flatMap(({ confirmBy }) => confirmBy ?? []).sort()[0];
}

export function withVerdict(pending: PendingProposal, verdict: MonitorVerdict): PendingProposal {
  return { ...pending, verdicts: [...pending.verdicts, verdict] };
}

export function withWait(pending: PendingProposal, change: Partial<Wait>): PendingProposal {
  return pending.wait ? { ...pending, wait: { ...pending.wait, ...change } } : pending;
}

/** The invited monitors that have not judged. */
export function silentMonitors({ invited, verdicts }: PendingProposal): string[] {
  return invited.filter((id) => !verdicts.some(({ monitor }) => monitor === id));
}
