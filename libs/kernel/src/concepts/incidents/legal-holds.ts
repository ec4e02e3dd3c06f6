import { Refusal, type DataOf, type IncidentScope } from '@docket/events';
import type { IncidentState, IncidentStatus } from '../../model/incidents';

/** Each is tried on every event that an erasure reads. */
const MAX_HELD_SCOPES = 100;

/** A legal hold in force. */
export interface Hold extends Pick<IncidentStatus, 'evidence' | 'closing'> {
  readonly incident: number;
  /** Absent if it covers the whole workspace. */
  readonly scopes?: readonly IncidentScope[];
}

export function legalHolds({ incidents }: IncidentState): Hold[] {
  return [...incidents].flatMap(([incident, status]) => (status.isHeld ? holdOf(incident, status) : []));
}

export function holdOf(incident: number, { heldScopes, evidence, closing }: IncidentStatus): Hold {
  return { incident, scopes: heldScopes, evidence, closing };
}

export function holdsOnWorkspace(state: IncidentState): number[] {
  return legalHolds(state).flatMap(({ incident, scopes }) => (scopes ? [] : incident));
}

export function refuseUnderWorkspaceHold(state: IncidentState): void {
  const holds = holdsOnWorkspace(state);
  if (holds.length === 0) return;
  const incidents = `${holds.length === 1 ? 'incident' : 'incidents'} ${holds.join(', ')}`;
  throw new Refusal(
    'CONFLICT',
    `Nothing can be erased under the legal hold of ${incidents}. A hold that release 0.1.0 placed covers the whole workspace.`,
  );
}

/** The state knows the events that a hold names. The rest takes all the leaves, which a replay has. */
export function checkErasable(state: IncidentState, { erased }: DataOf<'ContentErased'>): void {
  refuseUnderWorkspaceHold(state);
  for (const { incident, scopes = [], evidence } of legalHolds(state)) {
    const named = scopes.flatMap(({ proposals, sessions = [] }) => [...proposals, ...sessions]);
    const positions = new Set([incident, ...evidence, ...named]);
    const held = erased.find(({ position }) => positions.has(position));
    if (!held) continue;
    throw new Refusal(
      'CONFLICT',
      `The event at position ${held.position} is under the legal hold of incident ${incident}.`,
    );
  }
}

/** A change of scope takes one person and a release may take two, so a hold never lets go of a scope. */
export function withHeldScope(
  { heldScopes }: IncidentStatus,
  scope: IncidentScope,
): IncidentStatus['heldScopes'] {
  const isKnown = heldScopes?.some((each) => JSON.stringify(each) === JSON.stringify(scope));
  return heldScopes && !isKnown ? [...heldScopes, scope] : heldScopes;
}

export function checkHeldScopes(incident: number, status: IncidentStatus, scope: IncidentScope): void {
  if ((withHeldScope(status, scope)?.length ?? 0) <= MAX_HELD_SCOPES) return;
  throw new Refusal(
    'TOO_LARGE',
    `The legal hold of incident ${incident} is at the limit of ${MAX_HELD_SCOPES} scopes. Open another incident.`,
  );
}
