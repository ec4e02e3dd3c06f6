import { Calendar, holdOf } from '@docket/kernel';
import { findHeld, readOutlines } from '../../erasure/holds';
import { DAY_MS } from '../../erasure/retention';
import { IncidentRecord } from '../../incidents/incident-view';
import type { Count, Counter } from './counter';

/** The legal holds at the checkpoint, and those of them that cover events from before the retention period. */
export function countHolds({ workspace, pin, tally, pace }: Count): Counter {
  const placedAt = new Map<number, number>();
  let days: number | undefined;
  return {
    add({ type, position, data }) {
      if (type === 'RetentionSet') days = data.days;
      if (type === 'LegalHoldReleased') placedAt.delete(data.incident);
      if (type === 'LegalHoldPlaced' && (pin.incident ?? data.incident) === data.incident)
        placedAt.set(data.incident, position);
    },
    async finish() {
      for (const position of placedAt.values()) tally.list('holds/inForce', position);
      if (days === undefined || placedAt.size === 0) return;
      const { ledger } = workspace;
      const calendar = Calendar.of(ledger.unsettledState, pin.size);
      const cutOffMs = Math.max(0, Date.parse(calendar.dateOf(pin.asOf)) - days * DAY_MS);
      const old = await ledger.history.sizeBefore(
        calendar.timeOf(new Date(cutOffMs).toISOString()),
        pin.size,
      );
      if (old === 0) return;
      const outlines = await readOutlines(ledger, pin.size, pace);
      for (const [incident, position] of placedAt) {
        const { status } = await IncidentRecord.load(workspace, incident, pin.size);
        const held = await findHeld(outlines, [holdOf(incident, status)], calendar, pace);
        let first = 0;
        while (first < old && held.incidentOf(first) === undefined) first++;
        if (first < old) tally.list('holds/retentionPaused', position);
        await pace();
      }
    },
  };
}
