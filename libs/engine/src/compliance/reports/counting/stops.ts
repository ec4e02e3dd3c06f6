import { WORKSPACE_SUBJECT, type LedgerEvent } from '@docket/events';
import { leafOf } from '../../incidents/leaves';
import type { Count, Counter } from './counter';
import { LISTED } from './tally';

interface Stop {
  position: number;
  time: string;
  /** The earliest event that called for it. */
  firstSign: number;
  end?: { position: number; time: string };
}

export function countStops({ workspace, tally }: Count): Counter {
  const stops: Stop[] = [];
  const inForce = new Map<string, Stop>();
  /** For each subject, its first finding since its standing last changed. */
  const unanswered = new Map<string, number>();
  const agents = new Map<number, string>();

  function addTransition(
    { position, time, data }: LedgerEvent<'ObserverTransitioned'>,
    isInside: boolean,
  ): void {
    const isOrdered = data.trigger === 'operator';
    const finding = isOrdered ? unanswered.get(data.subject) : undefined;
    // Before an expiry, the evidence is the last heartbeat or the card, when all was still well.
    const signs =
      data.trigger === 'lease' || data.trigger === 'card' ? data.evidence.slice(-1) : data.evidence;
    const stop = { position, time, firstSign: signs.reduce((a, b) => Math.min(a, b), finding ?? position) };
    const earlier = inForce.get(data.subject);
    unanswered.delete(data.subject);
    inForce.delete(data.subject);
    if (data.to === 'ACTIVE') {
      if (earlier) earlier.end = { position, time };
      return;
    }
    inForce.set(data.subject, stop);
    if (!isInside) return;
    stops.push(stop);
    tally.list('stops/all', position);
    tally.count(isOrdered ? 'stops/ordered' : 'stops/automatic', position);
  }

  const isStopped = (agent = ''): boolean => inForce.has(agent) || inForce.has(WORKSPACE_SUBJECT);

  return {
    add(event, isInside) {
      const { type, position, actor, data } = event;
      if (type === 'ObserverTransitioned') addTransition(event, isInside);
      else if (type === 'FindingRaised') {
        if (data.transition === undefined && !unanswered.has(data.subject))
          unanswered.set(data.subject, position);
        if (isInside) tally.list('findings/all', position);
        if (isInside) tally.count(`findings/${data.severity}`, position);
      } else if (type === 'ProposalSubmitted') agents.set(position, data.agent);
      else if (type === 'ProposalDecided') {
        const tookEffect = data.status === 'APPROVED' && !data.drill && !data.shadow;
        if (isInside && tookEffect && isStopped(agents.get(data.proposal)))
          tally.count('stops/passed', position);
        agents.delete(data.proposal);
      } else if (type === 'CallClaimed' && isInside && isStopped(actor))
        tally.count('stops/passed', position);
    },
    async finish() {
      const timed: { ms: number; events: number[] }[] = [];
      for (const [index, { position, time, firstSign, end }] of stops.entries()) {
        const [sign] = (await workspace.ledger.history.readAt([firstSign])).map(leafOf);
        const took = { ms: Date.parse(time) - Date.parse(sign?.time ?? time), events: [firstSign, position] };
        timed.push(took);
        if (index >= LISTED) continue;
        tally.set(`stops/each/${position}/tookMs`, took.ms, took.events);
        if (end)
          tally.set(`stops/each/${position}/lastedMs`, Date.parse(end.time) - Date.parse(time), [
            position,
            end.position,
          ]);
      }
      timed.sort((a, b) => a.ms - b.ms);
      // Of two in the middle, the slower: it is then the time of a real stop.
      const [median, longest] = [timed[Math.floor(timed.length / 2)], timed.at(-1)];
      if (median) tally.set('stops/medianMs', median.ms, median.events);
      if (longest) tally.set('stops/longestMs', longest.ms, longest.events);
    },
  };
}
