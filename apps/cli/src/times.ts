import { zonedTime } from '@docket/events';
import { UsageError } from './failure';

export { showTime } from '@docket/documents';

const DAY_MS = 24 * 60 * 60 * 1000;
const EXAMPLE = 'a time with its zone, such as 2027-01-31T17:00:00Z';

/** A day stands for its start in UTC, or with `edge` "end" for the start of the next. */
export function readDayOrTime(
  flag: string,
  text: string | undefined,
  edge: 'start' | 'end',
): string | undefined {
  if (text === undefined) return undefined;
  const isDay = /^\d{4}-\d\d-\d\d$/.test(text);
  const { data } = zonedTime.safeParse(isDay ? `${text}T00:00:00Z` : text);
  if (data === undefined) throw new UsageError(`${flag} takes a day, such as 2027-01-31, or ${EXAMPLE}.`);
  return isDay && edge === 'end' ? new Date(Date.parse(data) + DAY_MS).toISOString() : data;
}

export function readPeriod({ since, until }: { since?: string; until?: string }): {
  since?: string;
  until?: string;
} {
  return { since: readDayOrTime('--since', since, 'start'), until: readDayOrTime('--until', until, 'end') };
}
