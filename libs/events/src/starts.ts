import type { LedgerEvent } from './catalogue';

/** The proposals, attempts, incidents and requested changes to which an event belongs, by the positions that began them. */
export function startsOf(event: LedgerEvent): number[] {
  switch (event.type) {
    case 'ProposalSubmitted':
    case 'AttemptStarted':
    case 'AttemptImported':
    case 'IncidentOpened':
    case 'IncidentRaised':
    case 'ChangeRequested':
      return [event.position];
    case 'ChangeApproved':
    case 'ChangeAccepted':
    case 'ChangeRejected':
    case 'ChangeExpired':
      return [event.data.request];
    case 'AttemptRestarted':
      return [event.data.attempt, event.position];
    // These can come at every step, and an attempt's events are read whole.
    case 'AttemptChecked':
    case 'AdviceGiven':
    case 'AlarmRaised':
      return [];
    default:
      if ('incident' in event.data) return event.data.incident === undefined ? [] : [event.data.incident];
      if ('proposal' in event.data) return [event.data.proposal];
      return 'attempt' in event.data ? [event.data.attempt] : [];
  }
}

/** The session in which an event took place. A drill only looks at one. */
export function sessionKeyOf({ type, data }: LedgerEvent): string | undefined {
  if (type === 'CallClaimed' || type === 'OutcomeReported') return data.history.sessionKey;
  if (type === 'ProposalSubmitted' && data.drill) return undefined;
  return 'sessionKey' in data ? data.sessionKey : undefined;
}
