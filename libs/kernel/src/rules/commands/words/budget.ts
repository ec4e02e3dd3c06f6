// The bounds on following a command line.
export const LINE_LIMITS = {
  characters: 262_144,
  depth: 64,
  work: 50_000,
  parsing: 2_000_000,
  pathLength: 4096,
  variables: 256,
  flags: 256,
};
const CHARACTERS_PER_UNIT = 32;

/** Nothing can be said of the line. The message follows "The command line". */
export class OpaqueLine extends Error {}

export function tooIntricate(): OpaqueLine {
  return new OpaqueLine('is too long or too intricate to follow');
}

/** Counted, and not timed, since a replay must give up at the same point. */
export class LineBudget {
  spent = 0;
  private depth = 0;

  spend(units: number): void {
    this.spent += units;
    if (this.spent > LINE_LIMITS.work) throw tooIntricate();
  }

  spendOn(text: { length: number }): void {
    this.spend(1 + Math.floor(text.length / CHARACTERS_PER_UNIT));
  }

  enter(): void {
    this.spend(1);
    if (++this.depth > LINE_LIMITS.depth) throw new OpaqueLine('is nested too deeply to follow');
  }

  leave(): void {
    this.depth--;
  }
}
