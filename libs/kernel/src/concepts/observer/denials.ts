import type { Conclusion, Input } from '@docket/events';
import type { Strike } from '../../model/observer';
import type { WorkspaceState } from '../../model/state';
import { rulesInForce } from '../../rules/policy/observer-rules';
import { automaticStop } from '../standing/standing';
import { COUNTERS, isLiveDenial, withStrike } from '../standing/strikes';

/** The stops that the rules for denials and loops draw from an input's decisions. */
export function stopsForDenials(
  state: WorkspaceState,
  input: Input,
  drawn: readonly Conclusion[],
): Conclusion[] {
  const rules = rulesInForce(state);
  if (!rules.denials && !rules.loops) return [];
  const stops: Conclusion[] = [];
  // One input can deny several proposals, and the state holds none of those denials yet.
  const unfolded = new Map<string, Strike[]>();
  let transitions: Conclusion[] | undefined;

  drawn.forEach(({ type, data }, index) => {
    if (type !== 'ProposalDecided' || !isLiveDenial(data)) return;
    const isOwn = input.type === 'ProposalSubmitted' && input.position === data.proposal;
    const submitted = isOwn ? input : state.undecided.get(data.proposal);
    if (!submitted) return;
    const { agent } = submitted.data;
    const decided = { position: input.position + 1 + index, time: input.time, data };

    for (const counter of COUNTERS) {
      const [rule, key] = [rules[counter.name], `${counter.name} ${agent}`];
      const earlier = unfolded.get(key) ?? state[counter.field].get(agent);
      const strikes = withStrike(state, counter, earlier, submitted, decided);
      if (!rule || !strikes) continue;
      unfolded.set(key, strikes);
      const latest = strikes.at(-1)?.likeness;
      const alike = strikes.filter(({ likeness }) => likeness === latest);
      if (alike.length < rule.count) continue;
      const evidence = alike.slice(-rule.count).map(({ position }) => position);
      transitions ??= drawn.filter((each) => each.type === 'ObserverTransitioned');
      const cause = { trigger: counter.name, evidence, time: input.time };
      stops.push(...automaticStop(state, rule.then, agent, cause, [...transitions, ...stops]));
    }
  });
  return stops;
}
