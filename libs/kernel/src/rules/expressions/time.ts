// The library's timestamps roll 30 February over into March, and its time zones depend on Node and on TZ.
// The zones here are those of one release of the IANA database: another release makes another version of the rules.
import { celFunc, celMethod, CelScalar, isCelError, objectType, type CelFunc } from '@bufbuild/cel';
import { create, fromJson } from '@bufbuild/protobuf';
import { DurationSchema, TimestampSchema, type Timestamp } from '@bufbuild/protobuf/wkt';
import { tz } from 'moment-timezone';
import { notA } from './conversions';
import { LIBRARY } from './metering';

const { INT, STRING } = CelScalar;
export const TIMESTAMP = objectType(TimestampSchema);
const DURATION = objectType(DurationSchema);

export const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
const [FIRST_SECOND, LAST_SECOND] = [-62_135_596_800n, 253_402_300_799n];
const RFC_3339 = /^(\d{4}-\d\d-(\d\d))T(?:[01]\d|2[0-3]):\d\d:\d\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:\d\d)$/;
const FIXED_ZONE = /^([+-]?)([01]\d|2[0-3]):([0-5]\d)$/;
/** The database ends with 2499. The calendar, and so each rule for summer time, repeats every 400 years. */
const [END_OF_ZONES_MS, CYCLE_MS] = [Date.UTC(2499, 0), 146_097 * DAY_MS];
const libraryDuration = LIBRARY.find(({ id }) => id === 'duration(string)');

/** Each reads a date whose UTC fields show the local time. */
export const TIME_FIELDS: Record<string, (local: Date) => number> = {
  getFullYear: (local) => local.getUTCFullYear(),
  getMonth: (local) => local.getUTCMonth(),
  getDate: (local) => local.getUTCDate(),
  getDayOfMonth: (local) => local.getUTCDate() - 1,
  getDayOfWeek: (local) => local.getUTCDay(),
  getDayOfYear: (local) => (local.getTime() - new Date(local).setUTCMonth(0, 1)) / DAY_MS,
  getHours: (local) => local.getUTCHours(),
  getMinutes: (local) => local.getUTCMinutes(),
  getSeconds: (local) => local.getUTCSeconds(),
  getMilliseconds: (local) => local.getUTCMilliseconds(),
};

/** NaN unless the text is a real date and time, with its offset. */
export function millisecondsIn(text: string): number {
  const [, date, day] = RFC_3339.exec(text) ?? [];
  return date !== undefined && new Date(date).getUTCDate() === Number(day) ? Date.parse(text) : NaN;
}

/** An instant that the database covers, and at which every zone has the same offset as at this one. */
export function coveredInstant(timeMs: number): number {
  return timeMs - Math.max(0, Math.ceil((timeMs - END_OF_ZONES_MS) / CYCLE_MS)) * CYCLE_MS;
}

/** How far a zone's clocks are ahead of UTC. */
export function offsetMsIn(zone: string, timeMs: number): number {
  const [, sign, hours, minutes] = FIXED_ZONE.exec(zone) ?? [];
  if (sign !== undefined) return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE_MS;
  const named = tz.zone(zone);
  if (!named) throw notA('a time zone such as "Europe/Berlin" or "+01:00"', zone);
  return -Math.round(named.utcOffset(coveredInstant(timeMs)) * 60) * 1000;
}

function localTime({ seconds, nanos }: Timestamp, zone: string | undefined): Date {
  const timeMs = Number(seconds) * 1000 + Math.floor(nanos / 1e6);
  return new Date(timeMs + (zone === undefined ? 0 : offsetMsIn(zone, timeMs)));
}

export function timeMethods(name: string, read: (time: Timestamp, zone?: string) => number): CelFunc[] {
  function method(this: { message: unknown }, zone?: string): bigint {
    return BigInt(read(this.message as Timestamp, zone));
  }
  return [celMethod(name, TIMESTAMP, [], INT, method), celMethod(name, TIMESTAMP, [STRING], INT, method)];
}

function toDuration(text: string): never {
  const duration = /\d/.test(text) ? libraryDuration?.call(0, undefined, [text]) : undefined;
  if (duration === undefined || isCelError(duration)) throw notA('a duration such as "90s" or "1h30m"', text);
  return duration as never;
}

export const TIMES: CelFunc[] = [
  celFunc('timestamp', [STRING], TIMESTAMP, (text) => {
    if (Number.isNaN(millisecondsIn(text))) throw notA('a time such as "2026-02-28T09:30:00Z"', text);
    return fromJson(TimestampSchema, text);
  }),
  celFunc('timestamp', [INT], TIMESTAMP, (seconds) => {
    if (seconds < FIRST_SECOND || seconds > LAST_SECOND)
      throw new Error(`${seconds} seconds from 1970 is outside the years 1 to 9999`);
    return create(TimestampSchema, { seconds });
  }),
  celFunc('duration', [STRING], DURATION, toDuration),
  celFunc('duration', [INT], DURATION, (seconds) => toDuration(`${seconds}s`)),
  ...Object.entries(TIME_FIELDS).flatMap(([name, read]) =>
    timeMethods(name, (time, zone) => read(localTime(time, zone))),
  ),
];
