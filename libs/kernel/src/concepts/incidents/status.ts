import { Refusal, type Conclusion } from '@docket/events';
import type { IncidentState, IncidentStatus } from '../../model/incidents';
import { lastChanges, type Aspect, type VersionState } from '../../model/versions';

export const HANDLERS = ['OPERATOR', 'AUDITOR'] as const;

export function statusOf(state: IncidentState, incident: number): IncidentStatus {
  const status = state.incidents.get(incident);
  if (!status) throw new Refusal('NOT_FOUND', `There is no incident ${incident}.`);
  return status;
}

export function update(state: IncidentState, incident: number, change: Partial<IncidentStatus>): void {
  state.incidents.set(incident, { ...statusOf(state, incident), ...change });
}

export function requireOpen(state: IncidentState & VersionState, incident: number): IncidentStatus {
  const status = statusOf(state, incident);
  refuseIf(!status.isOpen, incident, 'is closed', lastChange(state, incident, 'status'));
  return status;
}

export function lastChange(state: VersionState, incident: number, aspect: Aspect): number[] {
  return lastChanges(state, `incident:${incident}`, [aspect]);
}

export function refuseIf(
  isWrong: boolean,
  incident: number,
  problem: string,
  changes?: number[],
): Conclusion[] {
  if (isWrong) throw new Refusal('CONFLICT', `Incident ${incident} ${problem}.`, { changes });
  return [];
}
