// Whether a requested change would still do exactly what was shown.
import { Refusal, type InputType, type LedgerEvent, type Payload } from '@docket/events';
import { asApproved, hasRole, personOf, type WorkspaceState } from '@docket/kernel';
import type { Steps } from '@docket/ledger';
import type { CommandTable } from '../../core/bus/command-table';
import type { Caller } from '../../core/workspaces/caller';
import type { Plan, Planner } from '../../core/writing/plan';
import { changesBehind } from '../../core/writing/versions';
import { show } from './basis';
import { replanner } from './draft';

type Request = LedgerEvent<'ChangeRequested'>;

/** Throws a CONFLICT that says what has moved. */
export type FreshnessCheck = (state: WorkspaceState, time: string) => Steps<void>;

const MAX_CAUSES = 3;

export function stepsOf({ content }: Request): Payload<InputType>[] {
  return content.steps as Payload<InputType>[];
}

/** The author as a caller, on whose behalf the steps are planned and recorded. */
export function authorOf({ workspace, size, whenGone, memory }: Caller, { actor }: Request): Caller {
  const { principals } = workspace.ledger.unsettledState;
  return {
    workspace,
    size,
    whenGone,
    memory,
    key: '',
    principal: principals.get(actor) as Caller['principal'],
  };
}

/** Reads what the check needs of history, outside the sequencer. */
export async function prepareFreshnessCheck(
  caller: Caller,
  request: Request,
  commands: CommandTable,
): Promise<FreshnessCheck> {
  const stale = (problem: string, changes?: readonly number[]): Refusal =>
    new Refusal('CONFLICT', `Change ${request.position} is stale, and must be requested again. ${problem}`, {
      changes,
    });
  const asStale = (error: unknown): never => {
    const isPassing = !(error instanceof Refusal) || ['UNAVAILABLE', 'RATE_LIMITED'].includes(error.code);
    throw isPassing ? error : stale(`It would now be refused: ${error.message}`, error.changes);
  };
  const checkAuthorAndContent = (state: WorkspaceState): void => {
    const problem = problemWithAuthor(state, request, commands);
    if (problem !== undefined) throw stale(problem);
    if (state.changes.get(request.position)?.request.erased)
      throw stale('An erasure has changed its content.');
  };
  const { workspace } = caller;
  checkAuthorAndContent(workspace.ledger.unsettledState);
  const { command, basis } = request.data;
  const { arguments: kept, difference } = request.content;
  const planAgain = async (): Promise<Planner | undefined> =>
    replanner(authorOf(caller, request), command, kept, commands);
  const planner = await planAgain().catch(asStale);

  return function* (state, time) {
    checkAuthorAndContent(state);
    const steps = stepsOf(request);
    let plan = { steps, difference } as Plan;
    try {
      if (planner) plan = yield* planner(asApproved(state), time);
      const tryStep = workspace.ledger.rehearse(asApproved(state), request.actor, time);
      for (const step of steps) {
        tryStep(step);
        yield;
      }
    } catch (error) {
      asStale(error);
    }
    if ((yield* show(workspace, plan, kept, state, time)).basis === basis) return;
    const causes = new Set(
      steps.flatMap((step) => changesBehind(state, step)).filter((at) => at > request.position),
    );
    throw stale('What it rests on has changed since it was shown.', [...causes].slice(0, MAX_CAUSES));
  };
}

/** A request that came from a stolen key must not outlive that key. */
function problemWithAuthor(
  state: WorkspaceState,
  request: Request,
  commands: CommandTable,
): string | undefined {
  const { actor, position } = request;
  const author = state.principals.get(actor);
  const roles = commands.get(request.data.command)?.declaration.permission.roles ?? [];
  if (!author || !roles.some((role) => hasRole(author, role)))
    return `Its author, ${actor}, no longer has the role for it.`;
  const stopped = [actor, personOf(state, actor)].find(
    (id) => state.principals.get(id)?.ownStanding !== 'ACTIVE',
  );
  if (stopped !== undefined)
    return `It comes from ${stopped}, who is ${state.principals.get(stopped)?.ownStanding}.`;
  const keyChangedAt = state.versions.get(`principal:${actor}`)?.key ?? 0;
  if (author.keyDisabledAt !== undefined || keyChangedAt > position)
    return `The key of its author, ${actor}, has been disabled or replaced since.`;
  return undefined;
}
