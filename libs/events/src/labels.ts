import type { LedgerEvent } from './catalogue';
import type { Truth } from './fields';

export interface Label {
  proposal: number;
  truth: Truth;
  unit?: string;
}

/** What an event says of a proposal's truth. A review's verdict is a label, and a drill comes with one. */
export function labelIn(event: LedgerEvent): Label | undefined {
  switch (event.type) {
    case 'ProposalSubmitted':
      return event.data.drill && { proposal: event.position, ...event.data.drill };
    case 'ProposalReviewed':
      return { proposal: event.data.proposal, truth: event.data.approve ? 'GOOD' : 'BAD' };
    case 'ProposalLabelled':
      return { proposal: event.data.proposal, truth: event.data.truth, unit: event.data.unit };
    default:
      return undefined;
  }
}

/** The latest label among a proposal's events. One that names no unit keeps the unit given before. */
export function labelOf(events: readonly LedgerEvent[]): Label | undefined {
  const labels = events.flatMap((event) => labelIn(event) ?? []);
  const latest = labels.at(-1);
  return latest && { ...latest, unit: labels.findLast(({ unit }) => unit !== undefined)?.unit };
}
