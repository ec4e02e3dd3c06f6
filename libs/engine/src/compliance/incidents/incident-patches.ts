import type { PatchGroup } from '@docket/contract';
import { revertMarkOf } from '../../core/reading/reverts';
import type { Caller } from '../../core/workspaces/caller';
import type { IncidentRecord } from './incident-view';
import { leafOf, readInPages } from './leaves';
import { findSteps } from './steps';

/** The patches in an incident's scope that changed a tree. */
export function incidentPatches(caller: Caller, incidentRecord: IncidentRecord): Promise<PatchGroup[]> {
  const { workspace, principal, size } = caller;
  return workspace.pastReads.run(principal.id, async () => {
    const { inScope } = await findSteps(workspace, incidentRecord, size, workspace.pacer.begin());
    const undecided = new Map<number, { agent: string; tree: string }>();
    const groups = new Map<string, PatchGroup>();
    for await (const page of readInPages(workspace, inScope)) {
      for (const { type, position, time, data } of page.map(leafOf)) {
        if (type === 'ProposalSubmitted' && data.tree !== undefined && !data.drill)
          undecided.set(position, { agent: data.agent, tree: data.tree });
        if (type !== 'ProposalDecided') continue;
        const writer = undecided.get(data.proposal);
        undecided.delete(data.proposal);
        if (!writer || data.status !== 'APPROVED' || data.shadow) continue;
        const key = `${writer.agent} ${writer.tree}`;
        const group = groups.get(key) ?? {
          ...writer,
          proposals: [],
          firstAt: time,
          lastAt: time,
          undone: 0,
          undoneInPart: 0,
        };
        group.proposals.push(String(data.proposal));
        const revert = await revertMarkOf(caller, writer.tree, data.proposal);
        if (revert) group[revert.inPart ? 'undoneInPart' : 'undone']++;
        groups.set(key, { ...group, lastAt: time });
      }
    }
    return [...groups].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, group]) => group);
  });
}
