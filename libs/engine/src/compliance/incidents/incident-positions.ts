import { Refusal } from '@docket/events';
import { toPosition } from '../../core/reading/paging';
import type { Caller } from '../../core/workspaces/caller';
import type { Workspace } from '../../core/workspaces/workspaces';
import { IncidentRecord, noSuchIncident } from './incident-view';
import { inOrder, leafOf, readInPages } from './leaves';
import { findSteps } from './steps';

/** What the evidence of an incident holds. A report counts it without the conversation around its proposals. */
export async function incidentPositions(
  caller: Caller,
  id: string,
  { withConversations = true } = {},
): Promise<number[]> {
  const { workspace, size } = caller;
  const position = toPosition(id);
  if (position === undefined) throw noSuchIncident(JSON.stringify(id));
  const incidentRecord = await IncidentRecord.load(workspace, position, size);
  return workspace.pastReads.run(caller.principal.id, async () => {
    const steps = await findSteps(workspace, incidentRecord, size, caller.workspace.pacer.begin());
    return withGrounds(workspace, withConversations ? await steps.all() : steps.inScope);
  });
}

/** What the evidence of one decision holds. */
export async function proposalPositions({ workspace, size }: Caller, id: string): Promise<number[]> {
  const position = toPosition(id);
  const [events = []] =
    position === undefined ? [] : (await workspace.ledger.history.eventsOf([position], size)).values();
  if (events[0]?.type !== 'ProposalSubmitted')
    throw new Refusal('NOT_FOUND', `There is no proposal ${JSON.stringify(id)}.`);
  return withGrounds(
    workspace,
    events.map((event) => event.position),
  );
}

/** The events, their inputs, and the grants, policy, cards and closings of sessions that they name. */
async function withGrounds(workspace: Workspace, positions: number[]): Promise<number[]> {
  const grounds = new Set<number>();
  for await (const page of readInPages(workspace, positions)) {
    for (const { cause, data } of page.map(leafOf)) {
      const { allowedBy, deniedBy, policyVersion, card, closedSession } = data as Record<
        string,
        number | number[] | undefined
      >;
      for (const named of [cause, allowedBy, deniedBy, policyVersion, card, closedSession].flat())
        if (named !== undefined) grounds.add(named);
    }
  }
  return inOrder([...positions, ...grounds]);
}
