import { IncidentRecord, notificationStatus } from '../../incidents/incident-view';
import type { Count, Counter } from './counter';

/** The incidents that were open at some time in the period, as they stand at the checkpoint. */
export function countIncidents({ workspace, pin, state, tally, pace }: Count): Counter {
  const ids: number[] = [];
  return {
    add({ type, position }) {
      const isOpening = type === 'IncidentOpened' || type === 'IncidentRaised';
      if (isOpening && position < state.size && (pin.incident ?? position) === position) ids.push(position);
    },
    async finish() {
      for (const id of ids) {
        const { status, closing, calendar, owedNotifications } = await IncidentRecord.load(
          workspace,
          id,
          pin.size,
        );
        await pace();
        if (closing && closing.time < calendar.timeMeantBy(pin.since ?? '')) continue;
        tally.list('incidents/all', id);
        tally.count(status.isOpen ? 'incidents/open' : 'incidents/closed', id);
        tally.count(`incidents/notification/${notificationStatus(status, calendar.dateOf(pin.asOf))}`, id);
        for (const owed of owedNotifications) tally.count(`incidents/owed/${owed}`, id);
        if (status.isHeld) tally.count('incidents/held', id);
      }
    },
  };
}
