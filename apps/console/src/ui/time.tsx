import { useMemo, type ReactNode } from 'react';
import { Store, useStore } from '../store';

const STORAGE_NAME = 'docket.utc';
export const LOCAL_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
export const timeZone = new Store(localStorage.getItem(STORAGE_NAME) ? 'UTC' : LOCAL_ZONE);

export function chooseUtc(isUtc: boolean): void {
  localStorage.setItem(STORAGE_NAME, isUtc ? 'yes' : '');
  timeZone.set(isUtc ? 'UTC' : LOCAL_ZONE);
}

const CLOCK = { hour: '2-digit', minute: '2-digit', second: '2-digit', timeZoneName: 'short' } as const;
const DAY = { day: 'numeric', month: 'short', year: 'numeric' } as const;

/** Writes a time in the reader's zone, and names the zone. */
function useTimeFormat(clockOnly = false): (time: string) => string {
  const zone = useStore(timeZone);
  return useMemo(() => {
    const format = new Intl.DateTimeFormat('en-GB', { ...CLOCK, ...(!clockOnly && DAY), timeZone: zone });
    return (time) => (Number.isNaN(Date.parse(time)) ? time : format.format(new Date(time)));
  }, [zone, clockOnly]);
}

export function Time({ value, clockOnly }: { value: string; clockOnly?: boolean }): ReactNode {
  return (
    <time dateTime={value} title={value}>
      {useTimeFormat(clockOnly)(value)}
    </time>
  );
}
