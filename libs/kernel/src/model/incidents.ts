import type { IncidentScope, Recipient } from '@docket/events';

/** A notification as its corrections leave it. */
export interface Notification {
  readonly position: number;
  readonly recipient: Recipient;
  readonly notifiedAt: string;
}

/** What later decisions on an incident need. The rest is in its events. */
export interface IncidentStatus {
  readonly openedAt: string;
  readonly scope: IncidentScope;
  /** The events that an automatic incident was raised on. */
  readonly evidence: readonly number[];
  readonly isOpen: boolean;
  /** The position of its closing, while it is closed. */
  readonly closing?: number;
  readonly isHeld: boolean;
  /** Each scope that it has had under its hold. A hold with none covers the whole workspace. */
  readonly heldScopes?: readonly IncidentScope[];
  readonly notes: number;
  /** Those that were not withdrawn. */
  readonly notifications: readonly Notification[];
  readonly corrections: number;
  readonly whatIfs: number;
  readonly awareAt?: string;
  /** When an authority must have been told. Absent unless the incident is serious. */
  readonly dueAt?: string;
  /** When an authority was first told. */
  readonly notifiedAt?: string;
}

export interface IncidentState {
  /** Closed ones stay, since a legal hold can come at any time. */
  incidents: Map<number, IncidentStatus>;
}

export function emptyIncidentState(): IncidentState {
  return { incidents: new Map() };
}
