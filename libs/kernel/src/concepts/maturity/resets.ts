// A record says nothing of another runtime or of other work, and maturity does not outlast a bar that it fails.
import type { Conclusion, Input, LedgerEvent } from '@docket/events';
import { logMaturityEvidence, meetsMaturityBar } from '@docket/stats';
import { compilePolicy, policyOf } from '../../gate/policy';
import type { MaturityTrack } from '../../model/maturity-book';
import { requirePrincipal, type WorkspaceState } from '../../model/state';
import { change } from './counting';
import { widenedTiers } from './widening';

/** The counts that an input starts again, or undefined if it is not one that can. */
export function resets(state: WorkspaceState, input: Input): Conclusion[] | undefined {
  if (input.type === 'RuntimeSet') return forRuntime(state, input);
  if (input.type === 'PolicySet') return input.data.moved ? [] : forPolicy(state, input);
  if (input.type !== 'RulesAdopted') return undefined;
  return state.maturity
    .allTracks()
    .filter(({ isOutgrown }) => isOutgrown)
    .map((track) => change(track, 'IMMATURE', 'policy'));
}

/** Call as a policy is folded, before it replaces the last. Today's rules then reset these tracks at once. */
export function noteWidening(state: WorkspaceState, { data }: LedgerEvent<'PolicySet'>): void {
  if (state.maturity.isEmpty || data.moved) return;
  const widened = widenedTiers(state.policy?.document, data.document);
  for (const track of state.maturity.allTracks()) {
    if (widened.includes(track.tier) && hasRecord(state, track))
      state.maturity.put({ ...track, isOutgrown: true });
  }
}

function forRuntime(state: WorkspaceState, { actor, data }: LedgerEvent<'RuntimeSet'>): Conclusion[] {
  if (requirePrincipal(state, data.principal).runtime === data.runtime) return [];
  const isOwnChoice = actor === data.principal;
  return state.maturity
    .tracksOf(data.principal)
    .filter((track) => hasRecord(state, track) && !(isOwnChoice && isInDebt(state, track)))
    .flatMap((track) => {
      const staysDegraded =
        isOwnChoice && track.status === 'DEGRADED' && !state.formerRules?.keepsMaturityLoosely;
      if (!staysDegraded) return change(track, 'IMMATURE', 'runtime');
      return hasCount(state, track) ? change(track, 'DEGRADED', 'runtime') : [];
    });
}

function forPolicy(state: WorkspaceState, { data: { document } }: LedgerEvent<'PolicySet'>): Conclusion[] {
  const widened = state.formerRules?.keepsMaturityLoosely
    ? []
    : widenedTiers(state.policy?.document, document);
  const isVoided = (track: MaturityTrack): boolean => {
    const before = policyOf(state).tiers.get(track.tier)?.maturity;
    const after = compilePolicy(document, state.formerRules).tiers.get(track.tier)?.maturity;
    if (!before || !after || widened.includes(track.tier)) return true;
    const isRaised = after.tolerance < before.tolerance || after.alpha < before.alpha;
    return track.status === 'MATURE' && isRaised && !meetsMaturityBar(track, after);
  };
  return state.maturity
    .allTracks()
    .filter((track) => hasRecord(state, track) && isVoided(track))
    .map((track) => change(track, 'IMMATURE', 'policy'));
}

function hasRecord(state: WorkspaceState, track: MaturityTrack): boolean {
  return track.status !== 'IMMATURE' || hasCount(state, track);
}

function hasCount(state: WorkspaceState, track: MaturityTrack): boolean {
  return track.labels > 0 || !state.maturity.queueOf(track).next().done;
}

/**
 * Whether a count, with the labels that wait behind a missing one, is further from maturity than none. If an agent
 * could drop such a count at will, it could try until it was lucky. Dropping any other only lowers E.
 */
function isInDebt(state: WorkspaceState, track: MaturityTrack): boolean {
  const bar = policyOf(state).tiers.get(track.tier)?.maturity;
  const isLoose = state.formerRules?.keepsMaturityLoosely;
  if (!bar || track.status === 'MATURE' || (isLoose && track.status === 'DEGRADED')) return false;
  const waiting = isLoose ? [] : [...state.maturity.queueOf(track)].flatMap(({ truth }) => truth ?? []);
  const labels = track.labels + waiting.length;
  const bad = track.bad + waiting.filter((truth) => truth === 'BAD').length;
  return bad > 0 && logMaturityEvidence({ labels, bad }, bar.tolerance) < 0;
}
