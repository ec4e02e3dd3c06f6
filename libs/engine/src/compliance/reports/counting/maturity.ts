import type { DataOf } from '@docket/events';
import { policyOf, requireTier } from '@docket/kernel';
import { factsWithHistory, maturityFigures } from '../../../oversight/tiers/maturity-view';
import { writeMaturityFacts } from '../answer-facts';
import { endOf } from '../pin';
import type { Count, Counter } from './counter';
import { LISTED } from './tally';

/** Each agent's record, at the end, in each tier where it can end review. For an incident, only those of its agents. */
export function countMaturity({ pin, state, tally }: Count): Counter {
  const agentsInside = new Set<string>();
  /** For each agent and tier, the events of its present count. */
  const records = new Map<string, number[]>();
  const changes = new Map<string, (DataOf<'MaturityChanged'> & { position: number })[]>();
  return {
    add({ type, position, data }, isInside) {
      if (type === 'ProposalSubmitted' && isInside) agentsInside.add(data.agent);
      if (type === 'ReviewRequested' && position < state.size) {
        const keys = data.countsIn.map((tier) => `${data.agent}/${tier}`);
        for (const key of keys) if (!records.has(key)) records.set(key, [position]);
      }
      if ((type !== 'LabelCounted' && type !== 'MaturityChanged') || position >= state.size) return;
      const key = `${data.agent}/${data.tier}`;
      const startsAfresh = type === 'MaturityChanged' && data.to !== 'MATURE';
      if (startsAfresh || !records.get(key)?.push(position)) records.set(key, [position]);
      if (type !== 'MaturityChanged') return;
      if (!changes.get(key)?.push({ ...data, position })) changes.set(key, [{ ...data, position }]);
      if (isInside) tally.list('maturity/changes', position);
    },
    finish() {
      const { tiers } = policyOf(state);
      const tracks = state.maturity
        .allTracks()
        .filter(
          ({ agent, tier }) =>
            tiers.get(tier)?.review === 'untilMature' &&
            (pin.incident === undefined || agentsInside.has(agent)),
        );
      for (const [index, track] of tracks.entries()) {
        const { agent, tier, status, labels, bad } = track;
        const events = records.get(`${agent}/${tier}`) ?? [];
        tally.set(`maturity/${status}`, tally.valueOf(`maturity/${status}`) + 1, events.slice(-1));
        const figures = maturityFigures(state, endOf(pin), agent, requireTier(state, tier));
        if (status === 'MATURE' && !figures.supported)
          tally.count('maturity/unsupported', events.at(-1) ?? 0);
        if (index >= LISTED) continue;
        const key = `maturity/each/${agent}/${tier}/${status}`;
        writeMaturityFacts(
          tally,
          agent,
          tier,
          factsWithHistory(figures, changes.get(`${agent}/${tier}`) ?? []),
        );
        tally.set(`${key}/labels`, labels, events);
        tally.set(`${key}/bad`, bad, events);
        if (status !== 'MATURE') tally.set(`${key}/needed`, figures.cleanLabelsNeeded, events);
      }
    },
  };
}
