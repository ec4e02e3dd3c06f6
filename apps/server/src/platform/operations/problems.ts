import { FAILURE_MEMORY_MS, type Workspace } from '@docket/engine';
import { keysThatAre } from '@docket/kernel';

export interface Problem {
  /** Anyone may read this, so it names nothing. */
  kind: 'read-only' | 'clock' | 'deadline' | 'views' | 'storage' | 'kurrentdb';
  problem: string;
}

export interface Warning {
  workspace: string;
  kind: 'keys';
  warning: string;
}

export function problemsOf({ ledger, projector, failedAtMs }: Workspace): Problem[] {
  const problems: Problem[] = [];
  const add = (kind: Problem['kind'], problem: string): void => void problems.push({ kind, problem });
  if (ledger.fault) add('read-only', `read-only: ${ledger.fault.reason}`);
  const { problem: ofClock } = ledger.clock;
  if (ofClock) add('clock', `nothing is approved: ${ofClock}`);
  if (ledger.deadlineProblem) add('deadline', `halted: ${ledger.deadlineProblem}; see the log`);
  if (projector.isFailing) add('views', `the views have stopped at position ${projector.size}; see the log`);
  for (const [task, atMs] of failedAtMs) {
    if (performance.now() - atMs >= 2 * FAILURE_MEMORY_MS) continue;
    const problem = `the ledger's ${task} failed in the last seconds; see the log`;
    add(task === 'deadline' ? task : 'storage', problem);
  }
  return problems;
}

/** It names nobody, since whoever runs the server may have no role in that workspace. */
export function warningsOf({ name, ledger }: Workspace): Warning[] {
  const state = ledger.unsettledState;
  const ids = keysThatAre(state, 'EXPIRING', ledger.time);
  const first = state.principals.get(ids[0] ?? '')?.keyExpiresAt;
  if (first === undefined) return [];
  const warning =
    ids.length === 1 ? `a key expires at ${first}` : `${ids.length} keys expire soon, the first at ${first}`;
  return [{ workspace: name, kind: 'keys', warning: `${warning}; see "docket key list"` }];
}
