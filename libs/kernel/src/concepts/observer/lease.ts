// An observer that falls silent halts the workspace.
import { Refusal, SERVER_ACTOR, WORKSPACE_SUBJECT, type Envelope, type Payload } from '@docket/events';
import type { Decider } from '../../model/decider';
import type { Lease } from '../../model/observer';
import type { WorkspaceState } from '../../model/state';
import { rulesInForce } from '../../rules/policy/observer-rules';
import { automaticStop } from '../standing/standing';

export const lease: Decider<'HeartbeatSent' | 'LeaseExpired'> = {
  allow: { HeartbeatSent: ['OBSERVER'], LeaseExpired: [SERVER_ACTOR] },
  decide: {
    HeartbeatSent: () => [],
    LeaseExpired(state, { position, time, data }) {
      const expired = expiredLease(state, time);
      if (expired?.observer !== data.observer) throw new Refusal('CONFLICT', 'That lease has not run out.');
      const evidence = [expired.renewedBy, position];
      return automaticStop(state, 'HALT', WORKSPACE_SUBJECT, { trigger: 'lease', evidence, time });
    },
  },
  evolve: {
    HeartbeatSent(state, event) {
      if (state.lease?.observer === event.actor) renewLease(state, event);
    },
  },
};

export function expiredLeases(state: WorkspaceState, time: string): Payload<'LeaseExpired'>[] {
  const expired = expiredLease(state, time);
  return expired ? [{ type: 'LeaseExpired', data: { observer: expired.observer } }] : [];
}

/** Only a change to the lease itself starts it again: no other may cover for a silent observer. */
export function followPolicy(state: WorkspaceState, event: Envelope): void {
  const [before, after] = [state.lease, rulesInForce(state).lease];
  if (before?.observer !== after?.observer || before?.seconds !== after?.seconds) renewLease(state, event);
}

function expiredLease({ lease, halted }: WorkspaceState, time: string): Lease | undefined {
  return lease && !halted && lease.expiresAtMs <= Date.parse(time) ? lease : undefined;
}

export function renewLease(state: WorkspaceState, { position, time }: Envelope): void {
  const rule = rulesInForce(state).lease;
  if (!rule) delete state.lease;
  else {
    const expiresAtMs = Date.parse(time) + Math.ceil(rule.seconds * 1000);
    state.lease = { ...rule, renewedBy: position, expiresAtMs };
  }
}
