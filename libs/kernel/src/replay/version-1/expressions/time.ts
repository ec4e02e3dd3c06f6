// Version 1 found a zone's local time through Intl. This comes to the same answers without it.
import type { CelFunc } from '@bufbuild/cel';
import { timestampMs } from '@bufbuild/protobuf/wkt';
import { MINUTE_MS, TIME_FIELDS, timeMethods } from '../../../rules/expressions/time';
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

export const TIME_METHODS: CelFunc[] = Object.entries(TIME_FIELDS).flatMap(([name, read]) =>
  timeMethods(name, (time, zone) =>
    askHost((host) => read(new Date(wallClock(timestampMs(time), zone, host)))),
  ),
);
