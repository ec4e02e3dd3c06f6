// Where each thing that people edit last changed, so that a command can say which version it rests on.
import type { EventType, LedgerEvent } from '@docket/events';

export type Thing = 'workspace' | 'policy' | `${'principal' | 'incident' | 'maturity' | 'reads'}:${string}`;

/** The parts of a thing that change apart. A `cause` is one more reason for a stop that was already in force. */
export type Aspect =
  | 'standing'
  | 'cause'
  | 'retention'
  | 'document'
  | 'profile'
  | 'key'
  | 'mode'
  | 'card'
  | 'status'
  | 'scope'
  | 'assessment'
  | 'notifications'
  | 'hold'
  | 'grants';

export interface VersionState {
  /** For each aspect, the position of the last event that changed it. */
  versions: Map<Thing, Readonly<Partial<Record<Aspect, number>>>>;
}

/** A note changes nothing that anyone acts on. */
export const INCIDENT_ASPECTS = {
  IncidentOpened: 'status',
  IncidentRaised: 'status',
  IncidentClosed: 'status',
  IncidentReopened: 'status',
  IncidentScoped: 'scope',
  NotificationDeadlineSet: 'assessment',
  IncidentNotified: 'notifications',
  NotificationCorrected: 'notifications',
  NotificationWithdrawn: 'notifications',
  LegalHoldPlaced: 'hold',
  LegalHoldReleased: 'hold',
} satisfies Partial<Record<EventType, Aspect>>;

export function noteChange({ versions }: VersionState, thing: Thing, aspect: Aspect, position: number): void {
  versions.set(thing, { ...versions.get(thing), [aspect]: position });
}

/** Of these aspects, or of all, in ledger order. */
export function lastChanges({ versions }: VersionState, thing: Thing, aspects?: readonly Aspect[]): number[] {
  const changes = versions.get(thing) ?? {};
  const positions = aspects?.flatMap((aspect) => changes[aspect] ?? []) ?? Object.values(changes);
  return [...new Set(positions)].sort((a, b) => a - b);
}

/** 0 for a thing that has never changed. */
export function versionOf(state: VersionState, thing: Thing): number {
  return lastChanges(state, thing).at(-1) ?? 0;
}

/** The same from an incident's own events, for a moment whose state is not at hand. */
export function incidentVersion(events: readonly LedgerEvent[]): number {
  return events.findLast(({ type }) => type in INCIDENT_ASPECTS)?.position ?? 0;
}
