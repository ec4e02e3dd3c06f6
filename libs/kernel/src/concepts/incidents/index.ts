export { holdOf, holdsOnWorkspace, legalHolds, refuseUnderWorkspaceHold, type Hold } from './legal-holds';
export { statusAfter } from './incidents';
export { hasPeriod } from './scope';
export type { IncidentState, IncidentStatus } from '../../model/incidents';
