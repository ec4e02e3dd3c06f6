import { normalizePayload, Refusal, type Payload } from '@docket/events';
import { decide } from '@docket/kernel';
import type { Batch } from '@docket/ledger';
import type { Limits } from '../../core/config/limits';

/** At a limit, an agent can still make the proposals that need not wait. */
export function checkRoomToWait(
  { state, time }: Batch,
  payload: Payload<'ProposalSubmitted'>,
  { pendingProposals, pendingBytes }: Limits,
): void {
  const { agent } = payload.data;
  const { proposals, bytes } = state.pending.loadOf(agent);
  if (proposals < pendingProposals && bytes < pendingBytes) return;
  const drawn = decide(state, { position: state.size, time, actor: agent, ...normalizePayload(payload) });
  if (drawn.some(({ type }) => type === 'ProposalDecided')) return;
  const limit = proposals < pendingProposals ? `${pendingBytes} bytes in` : pendingProposals;
  throw new Refusal(
    'RATE_LIMITED',
    `${agent} is at its limit of ${limit} pending proposals. Wait, or withdraw some.`,
  );
}
