import type { Seriousness } from '@docket/events';

const DAY_MS = 24 * 60 * 60 * 1000;

/** The days from awareness within which an authority must be told: EU AI Act, Article 73(2) to (4). */
const DAYS: Record<Seriousness, number | undefined> = {
  NOT_SERIOUS: undefined,
  SERIOUS: 15,
  DEATH: 10,
  WIDESPREAD: 2,
  CRITICAL_INFRASTRUCTURE: 2,
};

/** Counts whole days of 24 hours from the moment itself, which no way of counting days can come before. */
export function deadlineOf(seriousness: Seriousness, awareAt: string): { days?: number; dueAt?: string } {
  const days = DAYS[seriousness];
  return days === undefined
    ? {}
    : { days, dueAt: new Date(Date.parse(awareAt) + days * DAY_MS).toISOString() };
}
