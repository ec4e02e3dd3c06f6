// Version 1 found a zone's local time through Intl, and then put it in a Date of the server's own zone.
// This comes to the same answers without either.
import type { CelFunc } from '@bufbuild/cel';
import { timestampMs } from '@bufbuild/protobuf/wkt';
import { DAY_MS, MINUTE_MS, TIME_FIELDS, timeMethods } from '../../../expressions/time';
import { askHost, type Host, type Zone } from './hosts';

const FIXED_ZONE = /^([+-]?)(\d\d):(\d\d)$/;
const FIXED_ZONE_AFTER_NODE_20 = /^([+\u2212-])([01]\d|2[0-3])(?::?([0-5]\d))?$/;

function fixedZone(match: RegExpExecArray | null): Zone | undefined {
  if (!match) return undefined;
  const [, sign, hours, minutes = 0] = match;
  const offset = (Number(hours) * 60 + Number(minutes)) * MINUTE_MS;
  return () => (sign === '' || sign === '+' ? offset : -offset);
}

/** What the zone's clocks showed, as if that were UTC. NaN where version 1 failed. */
function wallClock(timeMs: number, name: string | undefined, host: Host): number {
  const fixed = name === undefined ? () => 0 : fixedZone(FIXED_ZONE.exec(name));
  const zone =
    fixed ??
    host.zoneNamed(name ?? '') ??
    (host.isNode20 ? undefined : fixedZone(FIXED_ZONE_AFTER_NODE_20.exec(name ?? '')));
  const wall = new Date(new Date(timeMs).getTime() + (zone?.(timeMs) ?? NaN));
  // Intl counts the years before 1 backwards. Date.UTC, like the constructor, takes 26 for 1926.
  const year = fixed ? wall.getUTCFullYear() : Math.max(wall.getUTCFullYear(), 1 - wall.getUTCFullYear());
  const hours = wall.getUTCHours() || (host.isNode20 && !fixed ? 24 : 0);
  const rest = [wall.getUTCMinutes(), wall.getUTCSeconds(), wall.getUTCMilliseconds()] as const;
  return Date.UTC(year, wall.getUTCMonth(), wall.getUTCDate(), hours, ...rest);
}

/** As Date does it: a time that is repeated or skipped is read with the offset from before the change. */
function instantOf(wallMs: number, zone: Zone): number {
  const offsets = [zone(wallMs - DAY_MS), zone(wallMs + DAY_MS)] as const;
  return wallMs - (offsets.find((offset) => zone(wallMs - offset) === offset) ?? offsets[0]);
}

function answer(field: string, wallMs: number, host: Host): number {
  const own = host.zoneNamed(host.ownZone);
  if (!own || Number.isNaN(wallMs)) return NaN;
  const instant = instantOf(wallMs, own);
  const local = new Date(instant + own(instant));
  if (field !== 'getDayOfYear') return TIME_FIELDS[field]?.(local) ?? NaN;
  const newYear = new Date(0).setUTCFullYear(local.getUTCFullYear());
  return Math.floor((instant - instantOf(newYear, own)) / DAY_MS);
}

export const TIME_METHODS: CelFunc[] = Object.keys(TIME_FIELDS).flatMap((field) =>
  timeMethods(field, (time, zone) =>
    askHost((host) => answer(field, wallClock(timestampMs(time), zone, host), host)),
  ),
);
