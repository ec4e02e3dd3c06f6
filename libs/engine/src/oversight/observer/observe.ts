import type { LedgerEvent, Payload, Severity } from '@docket/events';
import { authorize, stopForFinding, type WorkspaceState } from '@docket/kernel';
import type { Caller } from '../../core/workspaces/caller';
import { stateAfter } from '../../core/writing/first-result';
import { checkSameInput, headerKey, submitAs, withRequestKey } from '../../core/writing/retries';

export interface Observed {
  events: LedgerEvent[];
  /** When the caller's lease runs out, if it holds one. */
  leaseExpiresAtMs?: number;
}

/** Records a heartbeat or a finding. */
export async function observe(
  caller: Caller,
  payload: Payload<'HeartbeatSent' | 'FindingReported'>,
): Promise<Observed> {
  const actor = caller.principal.id;
  const requestKey = headerKey(caller);
  const expiryIn = ({ lease }: WorkspaceState): number | undefined =>
    lease?.observer === actor ? lease.expiresAtMs : undefined;
  const { first, ...observed } = await submitAs<Observed & { first?: LedgerEvent }>(caller, {
    requestKey,
    run(batch, earlier) {
      authorize(batch.state, actor, payload.type);
      if (earlier) return { events: earlier, first: checkSameInput(batch, earlier, payload) };
      const events = batch.record(actor, withRequestKey(payload, requestKey));
      return { events, leaseExpiresAtMs: expiryIn(batch.state) };
    },
  });
  if (first?.type !== 'HeartbeatSent') return observed;
  return { ...observed, leaseExpiresAtMs: expiryIn(await stateAfter(caller.workspace, first)) };
}

/** Once the workspace is halted no finding is urgent, so a flood of them cannot crowd that queue. */
export function wouldHalt({ workspace }: Caller, subject: string, severity: Severity): boolean {
  const state = workspace.ledger.unsettledState;
  return !state.halted && stopForFinding(state, subject, severity) === 'HALT';
}
