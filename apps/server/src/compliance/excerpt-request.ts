import { Refusal } from '@docket/events';

/** Past this, the full file is the smaller one more often than not. */
const MAX_POSITIONS = 250_000;

/** What a download's parameters ask for; undefined for the whole ledger. */
export function readExcerptRequest({
  incident,
  proposal,
  positions,
  ...others
}: Record<string, unknown>): { incident?: string; proposal?: string; positions: number[] } | undefined {
  // A mistyped name must not hand over the whole ledger in place of an excerpt.
  const [other] = Object.keys(others);
  if (other !== undefined) {
    throw new Refusal(
      'BAD_INPUT',
      `${JSON.stringify(other)} is not a parameter. They are: incident, proposal, positions.`,
    );
  }
  if ((incident ?? proposal ?? positions) === undefined) return undefined;
  return {
    incident: incident === undefined ? undefined : once('incident', incident),
    proposal: proposal === undefined ? undefined : once('proposal', proposal),
    positions: positions === undefined ? [] : parsePositions(once('positions', positions)),
  };
}

function once(name: string, value: unknown): string {
  if (typeof value !== 'string') throw new Refusal('BAD_INPUT', `${name}: give it once.`);
  return value;
}

function parsePositions(list: string): number[] {
  const positions: number[] = [];
  for (const item of list.split(',')) {
    const [, first, last = first] = /^\s*(\d{1,15})\s*(?:-\s*(\d{1,15})\s*)?$/.exec(item) ?? [];
    if (first === undefined || Number(last) < Number(first)) {
      throw new Refusal(
        'BAD_INPUT',
        `positions: ${JSON.stringify(item)} is neither a position nor a range such as 10-20.`,
      );
    }
    if (positions.length + Number(last) - Number(first) >= MAX_POSITIONS) {
      throw new Refusal(
        'TOO_LARGE',
        `positions: the limit is ${MAX_POSITIONS}. Export the whole ledger instead.`,
      );
    }
    for (let position = Number(first); position <= Number(last); position++) positions.push(position);
  }
  return positions;
}
