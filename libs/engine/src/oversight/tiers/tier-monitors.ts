import {
  keyStatusOf,
  monitorsOf,
  policyOf,
  type Principal,
  type Tier,
  type WorkspaceState,
} from '@docket/kernel';
import type { Monitor, Unavailability } from '@docket/stats';

/** A tier's monitors, with the cause if one of them could not judge a proposal now. A rule monitor always can. */
export function monitorsAsTheyStand(state: WorkspaceState, tier: Tier, time: string): Monitor[] {
  return monitorsOf(state, tier.monitors).map((monitor) =>
    policyOf(state).ruleMonitors.has(monitor.id)
      ? monitor
      : { ...monitor, unavailable: unavailabilityOf(state, state.principals.get(monitor.id), time) },
  );
}

function unavailabilityOf(
  state: WorkspaceState,
  principal: Principal | undefined,
  time: string,
): Unavailability | undefined {
  if (principal?.ownStanding === 'REVOKED') return 'REVOKED';
  if (!principal?.roles.includes('MONITOR')) return 'NOT_A_MONITOR';
  if (principal.ownStanding === 'SUSPENDED') return 'SUSPENDED';
  const key = keyStatusOf(state, principal, time);
  return key === 'DISABLED' || key === 'EXPIRED' ? `KEY_${key}` : undefined;
}
