import type { IncidentState } from '../../model/incidents';

/** The incidents whose legal hold is in force. While there is one, nothing is erased. */
export function legalHolds({ incidents }: IncidentState): number[] {
  return [...incidents].flatMap(([id, { isHeld }]) => (isHeld ? [id] : []));
}
