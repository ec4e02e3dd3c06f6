import type { DenialCode, Period, ProposalCount } from '@docket/contract';
import { Refusal } from '@docket/events';

const MAX_PERIODS = 10_000;
const HOUR_MS = 3_600_000;
const LENGTHS_MS = { SECOND: 1000, MINUTE: 60_000, HOUR: HOUR_MS, DAY: 24 * HOUR_MS, WEEK: 7 * 24 * HOUR_MS };
const A_MONDAY_MS = Date.UTC(1970, 0, 5);
const FIELDS = { APPROVED: 'approved', DENIED: 'denied', PENDING: 'pending' } as const;

/** How many proposals of one period came out one way. */
export interface Tally {
  startMs: number;
  status: keyof typeof FIELDS;
  code: DenialCode | null;
  isShadow: boolean;
  wouldWait: boolean;
  count: number;
}

export function startOf(period: Period, timeMs: number, periodsLater = 0): number {
  if (period === 'MONTH') {
    const date = new Date(timeMs);
    return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + periodsLater);
  }
  const lengthMs = LENGTHS_MS[period];
  return A_MONDAY_MS + (Math.floor((timeMs - A_MONDAY_MS) / lengthMs) + periodsLater) * lengthMs;
}

export class PeriodCounts {
  private readonly all: ProposalCount[] = [];
  private endMs: number | undefined;

  constructor(private readonly period: Period) {}

  /** Time never goes backwards. */
  add({ startMs, status, code, isShadow, wouldWait, count }: Tally): void {
    const counts = this.reach(startMs);
    counts.total += count;
    counts[FIELDS[status]] += count;
    if (isShadow) counts.shadow += count;
    if (wouldWait) counts.wouldWait += count;
    const denials = counts.denials.find((each) => each.code === code);
    if (denials) denials.count += count;
    else if (code) counts.denials.push({ code, count });
  }

  finish(): ProposalCount[] {
    for (const { denials } of this.all) denials.sort((a, b) => b.count - a.count);
    return this.all;
  }

  /** Periods passed over get a count of nothing. */
  private reach(startMs: number): ProposalCount {
    this.endMs ??= startMs;
    for (; this.endMs <= startMs; this.endMs = startOf(this.period, this.endMs, 1)) {
      if (this.all.length === MAX_PERIODS) {
        throw new Refusal(
          'TOO_LARGE',
          `The count is over the limit of ${MAX_PERIODS} periods. Take longer ones, or set "since".`,
        );
      }
      const start = new Date(this.endMs).toISOString();
      this.all.push({
        start,
        total: 0,
        approved: 0,
        denied: 0,
        pending: 0,
        shadow: 0,
        wouldWait: 0,
        denials: [],
      });
    }
    return this.all.at(-1) as ProposalCount;
  }
}
