import { monitorsOf, policyOf, type Principal, type Tier, type WorkspaceState } from '@docket/kernel';
import type { Monitor, Unavailability } from '@docket/stats';

/** A tier's monitors, with the cause if one of them could not judge a proposal now. A rule monitor always can. */
export function monitorsAsTheyStand(state: WorkspaceState, tier: Tier): Monitor[] {
  return monitorsOf(state, tier.monitors).map((monitor) =>
    policyOf(state).ruleMonitors.has(monitor.id)
      ? monitor
      : { ...monitor, unavailable: unavailabilityOf(state.principals.get(monitor.id)) },
  );
}

function unavailabilityOf(principal: Principal | undefined): Unavailability | undefined {
  if (principal?.ownStanding === 'REVOKED') return 'REVOKED';
  if (!principal?.roles.includes('MONITOR')) return 'NOT_A_MONITOR';
  if (principal.ownStanding === 'SUSPENDED') return 'SUSPENDED';
  return principal.keyDisabledAt === undefined ? undefined : 'KEY_DISABLED';
}
