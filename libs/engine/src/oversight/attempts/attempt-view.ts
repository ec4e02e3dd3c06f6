import type { Attempt } from '@docket/contract';
import { findEvent, type LedgerEvent } from '@docket/events';
import { readsAll } from '../../core/visibility/readers';
import type { Caller } from '../../core/workspaces/caller';
import { mayBeDeniedIn } from '../../gate/proposals/visibility';

export function seesAllAttempts(caller: Caller): boolean {
  return readsAll(caller.principal, 'attempts');
}

/** Undefined if the events is not that of an attempt which the caller may see. */
export function attemptView([first, ...later]: LedgerEvent[], caller: Caller): Attempt | undefined {
  if (
    first?.type !== 'AttemptStarted' &&
    first?.type !== 'AttemptRestarted' &&
    first?.type !== 'AttemptImported'
  )
    return undefined;
  const agent = first.type === 'AttemptStarted' ? first.actor : first.data.agent;
  const isOwn = agent === caller.principal.id;
  if (!isOwn && !seesAllAttempts(caller)) return undefined;

  const { task, runtime } = first.data;
  const studies = findEvent(later, 'AttemptAdmitted')?.data.enrolledIn ?? [];
  const common = { id: String(first.position), agent, task, runtime, time: first.time, studies };
  if (first.type === 'AttemptImported') {
    const { calls, success, costUsd } = first.data;
    return { ...common, budget: calls, status: 'ENDED', imported: true, success, calls, costUsd };
  }
  return {
    ...common,
    budget: first.data.budget,
    scope: isOwn ? first.content?.scope : scopeSeenBy(caller, first.content?.scope),
    imported: false,
    restartOf: first.type === 'AttemptRestarted' ? String(first.data.attempt) : undefined,
    ...endOf(later),
  };
}

/** A scope is made of a tree's keys, which a DENY of READ hides too. */
function scopeSeenBy(caller: Caller, scope: string | undefined): string | undefined {
  const tree = /^tree:([^/]*)/.exec(scope ?? '')?.[1];
  return tree !== undefined && mayBeDeniedIn(caller, tree) ? undefined : scope;
}

function endOf(
  later: LedgerEvent[],
): Pick<Attempt, 'status' | 'success' | 'calls' | 'costUsd' | 'replacedBy'> {
  for (const { type, data, position } of later) {
    if (type === 'AttemptEnded')
      return { status: 'ENDED', success: data.success, calls: data.calls, costUsd: data.costUsd };
    if (type === 'AttemptTimedOut') return { status: 'TIMED_OUT', success: false, calls: data.calls };
    if (type === 'AttemptRestarted')
      return { status: 'RESTARTED', replacedBy: String(position), calls: data.calls, costUsd: data.costUsd };
  }
  return { status: 'OPEN' };
}

/** Those of the attempts that exist and that the caller may see. */
export async function loadAttempts(caller: Caller, positions: number[], size: number): Promise<Attempt[]> {
  const eventsByStart = await caller.workspace.ledger.history.eventsOf(positions, size);
  return positions.flatMap((position) => attemptView(eventsByStart.get(position) ?? [], caller) ?? []);
}
