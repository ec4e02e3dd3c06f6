/** What later decisions on an incident need. The rest is in its events. */
export interface IncidentStatus {
  readonly openedAt: string;
  readonly isOpen: boolean;
  readonly isHeld: boolean;
  readonly notes: number;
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
