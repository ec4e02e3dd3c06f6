// A monitor's work is whatever it can still judge, so there is no queue to lose or to fall behind on.
import type { Assignment } from '@docket/contract';
import { findEvent, Refusal } from '@docket/events';
import { loadPage, type Page, type PageArgs } from '../../core/reading/paging';
import { checkPermission } from '../../core/sign-in/authenticator';
import { currentPrincipal, type Caller } from '../../core/workspaces/caller';
import { loadProposals, type ProposalView } from '../../gate/proposals/proposal-view';
import { openTo } from '../../gate/proposals/visibility';
import { stepsBefore, type StepView } from '../../gate/conversations/steps';

export interface AssignmentView
  extends Omit<Assignment, 'leafHash' | 'earlierSteps'>, Pick<ProposalView, 'leafHash'> {
  earlierSteps: (args: PageArgs) => Promise<Page<StepView> | undefined>;
}

export interface Assignments {
  nodes: AssignmentView[];
  cursor: number;
}

export async function readAssignments(caller: Caller, after: number, most: number): Promise<Assignments> {
  const { open, ...present } = await caller.workspace.ledger.read((state, time) => {
    // A revocation, a new key or a change of roles may have come while it waited.
    const principal = currentPrincipal(state, caller);
    checkPermission(principal, { roles: ['MONITOR'], inAnyStanding: false, isMutation: false });
    // Whatever other roles it has, its work is shown to it as to any monitor.
    return {
      principal: { ...principal, roles: ['MONITOR' as const] },
      size: state.size,
      open: openTo(principal.id, state, time, after, most + 1),
    };
  });
  const { nodes } = await loadPage(caller, open, most, (part) =>
    loadProposals({ ...caller, ...present }, part),
  );
  return {
    nodes: nodes
      .filter(({ hidden }) => !hidden)
      .map((view) => ({
        ...view,
        proposal: view.id,
        deadline: view.deadline ?? view.time,
        earlierSteps: (args) => stepsBefore({ ...caller, ...present }, view.position, args),
      })),
    // Not the ledger's end, which moves as the others judge and the agent acts.
    cursor: nodes.at(-1)?.position ?? Math.max(after, 0),
  };
}

/**
 * A cursor from before a restore may lie ahead, and would skip work. While a monitor has something to judge, the
 * answer must not depend on the ledger's length: what follows a real proposal does not follow a drill.
 */
export async function checkCursor(caller: Caller, after: number): Promise<void> {
  const { principal, workspace } = caller;
  const { size, hasWork, hasLaterWork } = await workspace.ledger.read((state, time) => ({
    size: state.size,
    hasWork: openTo(principal.id, state, time, -1, 1).length > 0,
    hasLaterWork: openTo(principal.id, state, time, after - 1, 1).length > 0,
  }));
  if (hasWork ? hasLaterWork : after < size) return;
  const proposalEvents = (await workspace.ledger.history.eventsOf([after], size)).get(after) ?? [];
  if (!findEvent(proposalEvents, 'ProposalRouted')?.data.invited.includes(principal.id))
    throw new Refusal('BAD_INPUT', '"after" lies ahead of all that was put to you. Ask again without it.');
}
