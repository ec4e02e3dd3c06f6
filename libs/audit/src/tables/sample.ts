import { hash } from 'node:crypto';
import { decisions } from './decisions';
import type { Row, Table } from './table';

export const MAX_SAMPLE_SIZE = 10_000;
const MAX_SEED_LENGTH = 100;

/** The auditor must be able to type the very same text again. */
export function problemWithSeed(seed: string): string | undefined {
  if (seed === '' || seed.length > MAX_SEED_LENGTH) return `must have 1 to ${MAX_SEED_LENGTH} characters`;
  if (/\p{C}|[^\S ]|^ | $| {2}/u.test(seed))
    return 'must hold nothing unseen, and no spaces but single ones between words';
  return undefined;
}

export function ticketOf(seed: string, event: number): string {
  return hash('sha256', `${seed}:${event}`);
}

export const sample: Table = {
  file: 'tables/sample.csv',
  about: 'The decisions that the seed draws from that population, with what was proposed and why.',
  facts: ['event', 'rank', 'ticket', ...decisions.facts.slice(1)],
  words: ['proposed', 'justification', 'explanation', 'outcome', 'label'],
  reads: (event) => decisions.reads(event),
  begin(scope) {
    const population = decisions.begin(scope);
    let drawn: { ticket: string; row: Row }[] = [];
    /** No later ticket above this can be drawn. */
    let highest: string | undefined;
    const keepLowest = (): void => {
      drawn = drawn.sort((a, b) => (a.ticket < b.ticket ? -1 : 1)).slice(0, scope.sampleSize);
      highest = drawn.at(-1)?.ticket;
    };
    return {
      add(event) {
        for (const row of population.add(event)) {
          const ticket = ticketOf(scope.seed, row.event);
          if (highest === undefined || ticket < highest) drawn.push({ ticket, row });
        }
        if (drawn.length >= 2 * scope.sampleSize) keepLowest();
        return [];
      },
      finish() {
        keepLowest();
        return drawn.map(({ ticket, row }, index) => ({ ...row, ticket, rank: index + 1 }));
      },
    };
  },
};
