import { Refusal, type Conclusion, type LedgerEvent } from '@docket/events';
import {
  Calendar,
  correctionFrom,
  dateOfCorrection,
  earliestDateOf,
  type ClockState,
} from '../../model/calendar';
import type { Decider } from '../../model/decider';
import { emptyIncidentState, type IncidentState, type IncidentStatus } from '../../model/incidents';
import { lastChanges, type Aspect, type VersionState } from '../../model/versions';
import { deadlineOf } from './deadline';
import { checkScope, scopeOfTransition } from './scope';

/** An incident's events are read whole. */
const MAX_NOTES = 1000;
const HANDLERS = ['OPERATOR', 'AUDITOR'] as const;

const allow = {
  IncidentOpened: HANDLERS,
  IncidentScoped: HANDLERS,
  IncidentNoted: HANDLERS,
  LegalHoldPlaced: HANDLERS,
  LegalHoldReleased: HANDLERS,
  IncidentAssessed: HANDLERS,
  IncidentNotified: HANDLERS,
  IncidentClosed: HANDLERS,
  IncidentReopened: HANDLERS,
  ReportIssued: HANDLERS,
};

export const incidents: Decider<keyof typeof allow> = {
  allow,
  decide: {
    IncidentOpened(state, { data }) {
      checkScope(state, data.scope);
      return [];
    },
    IncidentScoped(state, { data }) {
      requireOpen(state, data.incident);
      checkScope(state, data.scope);
      return [];
    },
    IncidentNoted(state, { data: { incident } }) {
      if (statusOf(state, incident).notes < MAX_NOTES) return [];
      throw new Refusal('TOO_LARGE', `Incident ${incident} is at the limit of ${MAX_NOTES} notes.`);
    },
    LegalHoldPlaced: (state, { data: { incident } }) =>
      refuseIf(
        statusOf(state, incident).isHeld,
        incident,
        'is already under a legal hold',
        lastChange(state, incident, 'hold'),
      ),
    LegalHoldReleased: (state, { data: { incident } }) =>
      refuseIf(
        !statusOf(state, incident).isHeld,
        incident,
        'is not under a legal hold',
        lastChange(state, incident, 'hold'),
      ),
    IncidentAssessed(state, { time, data: { incident, seriousness, awareAt: given } }) {
      const status = requireOpen(state, incident);
      // Never the present: assessing again must not put the deadline off.
      const awareAt = given ?? status.awareAt ?? status.openedAt;
      if (awareAt > Calendar.of(state).dateOf(time))
        throw new Refusal('BAD_INPUT', 'The time of awareness lies in the future.');
      if (status.notifiedAt !== undefined && awareAt > status.notifiedAt) {
        throw new Refusal('BAD_INPUT', `Awareness cannot follow the notification of ${status.notifiedAt}.`);
      }
      return [
        { type: 'NotificationDeadlineSet', data: { incident, awareAt, ...deadlineOf(seriousness, awareAt) } },
      ];
    },
    IncidentNotified(state, { time, data }) {
      const today = Calendar.of(state).dateOf(time);
      const { incident, notifiedAt = today } = data;
      const { awareAt } = statusOf(state, incident);
      if (notifiedAt > today) throw new Refusal('BAD_INPUT', 'The time of notification lies in the future.');
      if (awareAt !== undefined && notifiedAt < awareAt) {
        throw new Refusal('BAD_INPUT', `A notification cannot come before the awareness of ${awareAt}.`);
      }
      return [];
    },
    IncidentClosed(state, { data: { incident } }) {
      const { dueAt, notifiedAt } = requireOpen(state, incident);
      const problem = 'is serious, and no authority has been notified. Record that first, or assess it again';
      return refuseIf(dueAt !== undefined && notifiedAt === undefined, incident, problem);
    },
    IncidentReopened: (state, { data: { incident } }) =>
      refuseIf(
        statusOf(state, incident).isOpen,
        incident,
        'is already open',
        lastChange(state, incident, 'status'),
      ),
    ReportIssued(state, { data: { incident, size } }) {
      if (incident !== undefined) statusOf(state, incident);
      if (size > state.size) throw new Refusal('BAD_INPUT', 'The checkpoint lies ahead of the ledger.');
      return [];
    },
  },
  react: (_, { position, time }, drawn) =>
    drawn.flatMap(({ type, data }, index): Conclusion[] => {
      if (type !== 'ObserverTransitioned' || data.trigger === 'operator') return [];
      const { subject, trigger, evidence } = data;
      const scope = scopeOfTransition(subject, time);
      return [
        {
          type: 'IncidentRaised',
          data: { transition: position + 1 + index, subject, trigger, evidence, scope },
        },
      ];
    }),
  evolve: {
    IncidentOpened: begin,
    IncidentRaised: begin,
    IncidentNoted: (state, { data: { incident } }) =>
      update(state, incident, { notes: statusOf(state, incident).notes + 1 }),
    LegalHoldPlaced: (state, { data }) => update(state, data.incident, { isHeld: true }),
    LegalHoldReleased: (state, { data }) => update(state, data.incident, { isHeld: false }),
    NotificationDeadlineSet: (state, { data: { incident, awareAt, dueAt } }) =>
      update(state, incident, { awareAt, dueAt }),
    IncidentNotified(state, { time, data }) {
      const { incident, recipient, notifiedAt = Calendar.of(state).dateOf(time) } = data;
      const earlier = statusOf(state, incident).notifiedAt;
      if (recipient === 'AUTHORITY' && (earlier === undefined || notifiedAt < earlier))
        update(state, incident, { notifiedAt });
    },
    IncidentClosed: (state, { data }) => update(state, data.incident, { isOpen: false }),
    IncidentReopened: (state, { data }) => update(state, data.incident, { isOpen: true }),
    // Each date that lies ahead becomes the one that flatters least.
    ClockCorrected(state, event) {
      const correction = correctionFrom(event);
      const today = dateOfCorrection(correction);
      for (const [incident, { openedAt, notifiedAt = '' }] of state.incidents) {
        if (openedAt > today) update(state, incident, { openedAt: earliestDateOf(state, correction) });
        if (notifiedAt > today) update(state, incident, { notifiedAt: today });
      }
    },
  },
};

/** An incident as its own events leave it, for a moment whose state is not at hand. */
export function statusAfter(
  incident: number,
  events: readonly LedgerEvent[],
  calendar: Calendar,
): IncidentStatus {
  const state = { ...emptyIncidentState(), clockCorrections: [] };
  const evolvers = incidents.evolve as Partial<
    Record<string, (state: IncidentState, event: LedgerEvent) => void>
  >;
  for (const event of events) evolvers[event.type]?.(state, { ...event, time: calendar.dateOf(event.time) });
  return statusOf(state, incident);
}

function begin(state: IncidentState & ClockState, { position, time }: LedgerEvent): void {
  const openedAt = Calendar.of(state).dateOf(time);
  state.incidents.set(position, { openedAt, isOpen: true, isHeld: false, notes: 0 });
}

function update(state: IncidentState, incident: number, change: Partial<IncidentStatus>): void {
  state.incidents.set(incident, { ...statusOf(state, incident), ...change });
}

function statusOf(state: IncidentState, incident: number): IncidentStatus {
  const status = state.incidents.get(incident);
  if (!status) throw new Refusal('NOT_FOUND', `There is no incident ${incident}.`);
  return status;
}

function requireOpen(state: IncidentState & VersionState, incident: number): IncidentStatus {
  const status = statusOf(state, incident);
  refuseIf(!status.isOpen, incident, 'is closed', lastChange(state, incident, 'status'));
  return status;
}

function lastChange(state: VersionState, incident: number, aspect: Aspect): number[] {
  return lastChanges(state, `incident:${incident}`, [aspect]);
}

function refuseIf(isWrong: boolean, incident: number, problem: string, changes?: number[]): Conclusion[] {
  if (isWrong) throw new Refusal('CONFLICT', `Incident ${incident} ${problem}.`, { changes });
  return [];
}
