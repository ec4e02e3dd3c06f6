import { badInputAt } from '@docket/events';
import { requestLookup } from '@docket/ledger';
import { loadWithin, memoryOfViews } from '../../core/reading/load-within';
import type { Caller } from '../../core/workspaces/caller';
import { loadProposals, type ProposalView } from './proposal-view';
import { requestKeyOf } from './propose';

const MAX_REQUESTS = 100;

/** As a retry would find them, however old, but recording nothing where there is none. */
export async function proposalsByRequest(caller: Caller, requestIds: string[]): Promise<ProposalView[]> {
  if (requestIds.length > MAX_REQUESTS)
    throw badInputAt(['requestIds'], `can have ${MAX_REQUESTS} entries at most`);
  const { history } = caller.workspace.ledger;
  const lookups = requestIds.map((id) => requestLookup(requestKeyOf(caller, id) ?? ''));
  const positions = [...(await history.firstPositions(lookups, caller.size)).values()].sort((a, b) => a - b);
  const found = [];
  for (const part of await history.inParts(positions))
    found.push(...(await loadWithin(caller, () => loadProposals(caller, part), { sizeOf: memoryOfViews })));
  return found;
}
