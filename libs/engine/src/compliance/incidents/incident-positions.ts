import { toPosition } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';
import { IncidentRecord, noSuchIncident } from './incident-view';
import { inOrder, leafOf, readInPages } from './leaves';
import { stepPositions } from './steps';

/** What an excerpt needs: the steps, their inputs, and the grants, policy and cards that the decisions name. */
export async function incidentPositions(caller: Caller, id: string): Promise<number[]> {
  const { workspace, size } = caller;
  const position = toPosition(id);
  if (position === undefined) throw noSuchIncident(JSON.stringify(id));
  const incidentRecord = await IncidentRecord.load(workspace, position, size);
  return workspace.pastReads.run(caller.principal.id, async () => {
    const steps = await stepPositions(workspace, incidentRecord, size, caller.workspace.pacer.begin());
    const grounds = new Set<number>();
    for await (const page of readInPages(workspace, steps)) {
      for (const { cause, data } of page.map(leafOf)) {
        const { allowedBy, deniedBy, policyVersion, card } = data as Record<
          string,
          number | number[] | undefined
        >;
        for (const named of [cause, allowedBy, deniedBy, policyVersion, card].flat())
          if (named !== undefined) grounds.add(named);
      }
    }
    return inOrder([...steps, ...grounds]);
  });
}
