import { eventView } from '../../core/reading/event-view';
import { pageSize } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';
import { incidentPatches } from './incident-patches';
import { incidentPositions } from './incident-positions';
import { incidentFacts, IncidentRecord, type IncidentView } from './incident-view';
import { readTimeline, type TimelineArgs } from './timeline';

export async function loadIncidents(
  asker: Caller,
  ids: number[],
  moment?: { size: number; now: string },
): Promise<(IncidentView & { position: number; bytes: number })[]> {
  const { workspace } = asker;
  const { size, now } = moment ?? (await workspace.ledger.read(({ size }, now) => ({ size, now })));
  const caller = { ...asker, size };
  return (await IncidentRecord.loadAll(workspace, ids, size)).map((incidentRecord) => ({
    ...incidentFacts(incidentRecord, now, caller),
    position: incidentRecord.id,
    bytes: JSON.stringify(incidentRecord.events).length,
    events: () => incidentRecord.events.map((event) => eventView(event, caller)),
    positions: () => incidentPositions(caller, String(incidentRecord.id)),
    patches: () => incidentPatches(caller, incidentRecord),
    timeline: (args: TimelineArgs) =>
      readTimeline(caller, incidentRecord, pageSize(args, caller.workspace.limits), args),
  }));
}
