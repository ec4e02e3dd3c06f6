// A command's result shows things as that command left them, so a retry gives the same however late it comes.
import { SERVER_ACTOR, type LedgerEvent } from '@docket/events';
import type { WorkspaceState } from '@docket/kernel';
import type { Workspace } from '../workspaces/workspaces';

type Place = Pick<LedgerEvent, 'position'>;

/** Leaves out what came after an input and its conclusions. */
export function eventsUpTo(proposalEvents: LedgerEvent[], input: Place): LedgerEvent[] {
  return proposalEvents.filter(({ position, cause }) => (cause ?? position) <= input.position);
}

/** The size of the ledger with an input and its conclusions. */
export function sizeAfter({ ledger }: Workspace, { position }: Place): Promise<number> {
  return ledger.history.sizeAt({ position }, ledger.size);
}

export async function stateAfter(workspace: Workspace, input: Place): Promise<WorkspaceState> {
  return stateAt(workspace, await sizeAfter(workspace, input));
}

export function stateBefore(workspace: Workspace, input: Place, trees: string[]): Promise<WorkspaceState> {
  return stateAt(workspace, input.position, trees);
}

function stateAt(
  { ledger, pastReads }: Workspace,
  size: number,
  trees: string[] = [],
): Promise<WorkspaceState> {
  return pastReads.run(SERVER_ACTOR, () => ledger.history.stateAt(size, trees));
}
