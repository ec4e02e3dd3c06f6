import { findEvent, type LedgerEvent } from '@docket/events';
import { Calendar, emptyState, foldAccess, statusAfter } from '@docket/kernel';
import { overlaps, spaced, type Row, type Table } from './table';

export const incidents: Table = {
  file: 'tables/incidents.csv',
  about: 'Each incident that was open at any time in the period, as it stood at the checkpoint.',
  facts: [
    ...['event', 'openedAt', 'openedBy', 'status', 'seriousness', 'awareAt', 'dueAt', 'notifiedAt'],
    ...['legalHold', 'closedAt', 'closedBy', 'laterEvents'],
  ],
  words: ['title', 'notification', 'resolution'],
  reads: ({ type }) => /^(Incident|LegalHold|Notification|WhatIfKept|ClockCorrected)/.test(type),
  begin(scope) {
    const state = emptyState();
    const eventsById = new Map<number, [LedgerEvent, ...LedgerEvent[]]>();

    function rowOf(events: [LedgerEvent, ...LedgerEvent[]]): Row[] {
      const [opening, ...later] = events;
      const calendar = Calendar.of(state);
      const { openedAt, isOpen, isHeld, awareAt, dueAt, notifiedAt } = statusAfter(
        opening.position,
        events,
        calendar,
      );
      const closing = isOpen ? undefined : findEvent(later.toReversed(), 'IncidentClosed');
      if (!overlaps(scope, opening.time, closing?.time)) return [];
      return [
        {
          ...{
            event: opening.position,
            openedAt,
            openedBy: opening.actor,
            status: isOpen ? 'OPEN' : 'CLOSED',
          },
          seriousness: findEvent(later.toReversed(), 'IncidentAssessed')?.data.seriousness,
          ...{ awareAt, dueAt, notifiedAt, legalHold: isHeld },
          ...{ closedAt: closing && calendar.dateOf(closing.time), closedBy: closing?.actor },
          laterEvents: spaced(later.map(({ position }) => position)),
        },
      ];
    }

    return {
      add(event) {
        const { type, position, data } = event;
        if (type === 'ClockCorrected') foldAccess(state, event);
        else if (type === 'IncidentOpened' || type === 'IncidentRaised') eventsById.set(position, [event]);
        else eventsById.get((data as { incident: number }).incident)?.push(event);
        return [];
      },
      finish: () => [...eventsById.values()].flatMap(rowOf),
    };
  },
};
