import type { LedgerEvent, TierDemand } from '@docket/events';
import type { Path } from '@docket/json';

export type Submitted = LedgerEvent<'ProposalSubmitted'>;

export interface HeldVerdict {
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
  readonly deadline?: string;
  readonly isInReview?: true;
}

/** A proposal in a tier. It outlasts the decision for as long as a monitor can still judge it. */
export interface Hold {
  readonly id: number;
  readonly agent: string;
  readonly isDrill: boolean;
  readonly tiers: readonly TierDemand[];
  readonly invited: readonly string[];
  readonly verdicts: readonly HeldVerdict[];
  /** Monitors that were stopped meanwhile, whose approval no longer counts. */
  readonly discounted: readonly string[];
  readonly wait?: Wait;
}

export function withVerdict(hold: Hold, verdict: HeldVerdict): Hold {
  return { ...hold, verdicts: [...hold.verdicts, verdict] };
}

export function withWait(hold: Hold, change: Partial<Wait>): Hold {
  return hold.wait ? { ...hold, wait: { ...hold.wait, ...change } } : hold;
}

/** The invited monitors that have not judged. */
export function silentMonitors({ invited, verdicts }: Hold): string[] {
  return invited.filter((id) => !verdicts.some(({ monitor }) => monitor === id));
}

/** The last deadline of the tiers that asked any of the monitors. */
export function lastDeadline(tiers: readonly TierDemand[], monitors: readonly string[]): string | undefined {
  return tiers
    .flatMap(({ judging }) => (judging?.monitors.some((id) => monitors.includes(id)) ? judging.deadline : []))
    .sort()
    .at(-1);
}
