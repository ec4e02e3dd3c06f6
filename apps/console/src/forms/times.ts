// Reads and writes the times that people type. A zone is UTC, or else the browser's own.

/** The end of a day is the first moment of the next, so it suits an expiry and a "before". */
export type DayMeans = 'start' | 'end';

export type TypedTime = { time: string; isDayAlone: boolean } | { problem: string };

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const DAY = /^(?:(\d{4})-(\d\d)-(\d\d)|(\d\d?) ([a-z]{3,9}) (\d{4}))(?:(?:T|,? )(.+))?$/i;
const CLOCK = /^(\d\d?):(\d\d)(?::(\d\d)(?:\.(\d{1,9}))?)? ?(Z|UTC|[+-](?:[01]\d|2[0-3]):[0-5]\d)?$/i;

export function readTime(typed: string, isUtc: boolean, dayMeans: DayMeans): TypedTime {
  const date = DAY.exec(typed.trim().replace(/\s+/g, ' '));
  if (!date) return { problem: 'Write the year first, as in 2026-03-31 or 2026-03-31 14:30.' };
  const monthName = date[5]?.toLowerCase();
  const year = Number(date[1] ?? date[6]);
  const month = monthName ? MONTHS.findIndex((name) => name.startsWith(monthName)) : Number(date[2]) - 1;
  const day = Number(date[3] ?? date[4]);
  if (year < 1970 || year > 9998) return { problem: 'The year must lie between 1970 and 9998.' };
  const probe = new Date(Date.UTC(year, month, day));
  if (probe.getUTCMonth() !== month || probe.getUTCDate() !== day)
    return { problem: 'There is no such day.' };

  if (date[7] === undefined) {
    const parts = [year, month, dayMeans === 'end' ? day + 1 : day] as const;
    return {
      time: (isUtc ? new Date(Date.UTC(...parts)) : new Date(...parts)).toISOString(),
      isDayAlone: true,
    };
  }

  const clock = CLOCK.exec(date[7]);
  if (!clock) return { problem: 'Write the time as in 14:30, or leave it out.' };
  const [hour, minute, second] = [Number(clock[1]), Number(clock[2]), Number(clock[3] ?? 0)];
  if (hour > 23 || minute > 59 || second > 59) return { problem: 'There is no such time of day.' };
  const parts = [
    year,
    month,
    day,
    hour,
    minute,
    second,
    Number((clock[4] ?? '').padEnd(3, '0').slice(0, 3)),
  ] as const;
  if (isUtc || clock[5]) {
    const [, sign, hours = 0, minutes = 0] = /([+-])(\d+):(\d+)/.exec(clock[5] ?? '') ?? [];
    const offsetMs = (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
    return { time: new Date(Date.UTC(...parts) - offsetMs).toISOString(), isDayAlone: false };
  }
  const local = new Date(...parts);
  if (local.getHours() !== hour || local.getMinutes() !== minute)
    return { problem: 'The clocks skip that time on that day.' };
  return { time: local.toISOString(), isDayAlone: false };
}

/** The shortest text that reads as this time. What is no time is given back as it is. */
export function writeTime(time: string, isUtc: boolean, dayMeans: DayMeans): string {
  const read = /T.*(Z|[+-]\d\d:\d\d)$/.test(time) ? readTime(time, true, dayMeans) : undefined;
  if (!read || 'problem' in read) return time;
  const onTheWall = (timeMs: number): string =>
    new Date(timeMs - (isUtc ? 0 : new Date(timeMs).getTimezoneOffset() * 60_000))
      .toISOString()
      .replace('T', ' ');
  const timeMs = Date.parse(read.time);
  const day = onTheWall(dayMeans === 'end' ? timeMs - 1 : timeMs).slice(0, 10);
  const texts = [day, ...[16, 19, 23].map((length) => onTheWall(timeMs).slice(0, length))];
  const readsBack = (text: string): boolean => {
    const again = readTime(text, isUtc, dayMeans);
    return 'time' in again && again.time === read.time;
  };
  // In the hour that comes twice as the clocks go back, only UTC can name the second.
  return texts.find(readsBack) ?? read.time;
}
