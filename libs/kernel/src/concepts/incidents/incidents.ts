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
import { checkHeldScopes, withHeldScope } from './legal-holds';
import { notifications } from './notifications';
import { checkScope, scopeOfTransition } from './scope';
import { HANDLERS, lastChange, refuseIf, requireOpen, statusOf, update } from './status';

/** An incident's events are read whole. */
const MAX_NOTES = 1000;
const MAX_WHAT_IFS = 50;

const allow = {
  IncidentOpened: HANDLERS,
  IncidentScoped: HANDLERS,
  IncidentNoted: HANDLERS,
  WhatIfKept: HANDLERS,
  LegalHoldPlaced: HANDLERS,
  LegalHoldReleased: HANDLERS,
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
      checkHeldScopes(data.incident, requireOpen(state, data.incident), data.scope);
      checkScope(state, data.scope);
      return [];
    },
    IncidentNoted(state, { data: { incident } }) {
      if (statusOf(state, incident).notes < MAX_NOTES) return [];
      throw new Refusal('TOO_LARGE', `Incident ${incident} is at the limit of ${MAX_NOTES} notes.`);
    },
    WhatIfKept(state, { data: { incident } }) {
      if (statusOf(state, incident).whatIfs < MAX_WHAT_IFS) return [];
      throw new Refusal(
        'TOO_LARGE',
        `Incident ${incident} is at the limit of ${MAX_WHAT_IFS} kept what-ifs.`,
      );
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
    IncidentScoped: (state, { data: { incident, scope } }) =>
      update(state, incident, { scope, heldScopes: withHeldScope(statusOf(state, incident), scope) }),
    IncidentNoted: (state, { data: { incident } }) =>
      update(state, incident, { notes: statusOf(state, incident).notes + 1 }),
    WhatIfKept: (state, { data: { incident } }) =>
      update(state, incident, { whatIfs: statusOf(state, incident).whatIfs + 1 }),
    LegalHoldPlaced: (state, { data: { incident, scoped } }) =>
      update(state, incident, { isHeld: true, heldScopes: scoped && [statusOf(state, incident).scope] }),
    LegalHoldReleased: (state, { data }) =>
      update(state, data.incident, { isHeld: false, heldScopes: undefined }),
    IncidentClosed: (state, { position, data }) =>
      update(state, data.incident, { isOpen: false, closing: position }),
    IncidentReopened: (state, { data }) => update(state, data.incident, { isOpen: true, closing: undefined }),
    // Each date that lies ahead becomes the one that flatters least.
    ClockCorrected(state, event) {
      const correction = correctionFrom(event);
      const today = dateOfCorrection(correction);
      for (const [incident, { openedAt }] of state.incidents) {
        if (openedAt > today) update(state, incident, { openedAt: earliestDateOf(state, correction) });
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
  const evolvers = { ...incidents.evolve, ...notifications.evolve } as Partial<
    Record<string, (state: IncidentState, event: LedgerEvent) => void>
  >;
  for (const event of events) evolvers[event.type]?.(state, { ...event, time: calendar.dateOf(event.time) });
  return statusOf(state, incident);
}

function begin(
  state: IncidentState & ClockState,
  { position, time, data }: LedgerEvent<'IncidentOpened' | 'IncidentRaised'>,
): void {
  state.incidents.set(position, {
    openedAt: Calendar.of(state).dateOf(time),
    scope: data.scope,
    evidence: 'evidence' in data ? data.evidence : [],
    isOpen: true,
    isHeld: false,
    notes: 0,
    notifications: [],
    corrections: 0,
    whatIfs: 0,
  });
}
