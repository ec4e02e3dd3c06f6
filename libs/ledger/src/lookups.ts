import { startsOf, type LedgerEvent } from '@docket/events';

export function requestLookup(requestKey: string): string {
  return `request:${requestKey}`;
}

/** For the later events of a proposal, attempt or incident. The prefix is stored, and so cannot change. */
export function laterEventsLookup(start: number): string {
  return `story:${start}`;
}

export function closedSessionLookup(sessionKey: string): string {
  return `closed-session:${sessionKey}`;
}

export function publicKeyLookup(principal: string): string {
  return `public-key:${principal}`;
}

/** The keys under which an event is filed. They follow from its leaf alone. */
export function lookupKeysOf(event: LedgerEvent): string[] {
  const keys = [];
  if ('requestKey' in event.data && event.data.requestKey !== undefined) {
    keys.push(requestLookup(event.data.requestKey));
  }
  if (
    (event.type === 'PrincipalRegistered' || event.type === 'PrincipalUpdated') &&
    event.data.publicKey !== undefined
  ) {
    keys.push(publicKeyLookup(event.data.principal));
  }
  if (event.type === 'SessionClosed') keys.push(closedSessionLookup(event.data.sessionKey));
  // A proposal's first event and the one just after it are found by position, so most decisions need no entry.
  for (const start of startsOf(event)) if (event.position > start + 1) keys.push(laterEventsLookup(start));
  return keys;
}
