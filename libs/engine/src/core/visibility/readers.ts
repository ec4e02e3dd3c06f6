// What the tables say of one reader, who has the rights of all of its roles.
import { catalogue, isEventType } from '@docket/events';
import { hasRole, readsEverything, type Principal } from '@docket/kernel';
import { EVENTS } from './events';
import { ALL, LIMITED_ROLES, RECORDS, type LimitedRole, type Readers } from './records';

/** How an input came to be recorded, and no part of what it says. */
const OF_EVERY_INPUT = ['requestKey', 'change'];

export function isAmong(principal: Principal, readers: Readers): boolean {
  return readsEverything(principal) || readers.some((role) => hasRole(principal, role));
}

export function readsAll(principal: Principal, kind: keyof typeof RECORDS): boolean {
  const reach: Partial<Record<LimitedRole, string>> = RECORDS[kind];
  return (
    readsEverything(principal) ||
    LIMITED_ROLES.some((role) => reach[role] === ALL && hasRole(principal, role))
  );
}

/** Whether any of the roles is shown events of this type. */
export function readsEvent(principal: Principal, type: string): boolean {
  if (readsEverything(principal)) return true;
  const row = isEventType(type) ? EVENTS[type] : undefined;
  return LIMITED_ROLES.some((role) => row?.[role] && principal.roles.includes(role));
}

/** `hiddenFields` goes by the event's type alone, so it does not say which optional fields were there. */
export function visibleData(
  principal: Principal,
  type: string,
  data: unknown,
): { data: unknown; hiddenFields: string[] } {
  if (readsEverything(principal)) return { data, hiddenFields: [] };
  const shown = listsFor(principal, type).flat();
  const declared = isEventType(type) ? Object.keys(catalogue[type].data.shape) : [];
  return {
    data: Object.fromEntries(Object.entries(data as object).filter(([field]) => shown.includes(field))),
    // A digest under the server's key says nothing to anyone, so its absence needs no mention.
    hiddenFields: declared.filter((field) => !shown.includes(field) && !OF_EVERY_INPUT.includes(field)),
  };
}

function listsFor(principal: Principal, type: string): (readonly string[])[] {
  const row = isEventType(type) ? EVENTS[type] : undefined;
  return LIMITED_ROLES.flatMap((role) => (row?.[role] && hasRole(principal, role) ? [row[role]] : []));
}
