// What a command line would do, and the bounds on working that out.
import type { Word } from '../words/marks';

export interface FileUse {
  /** Resolved. */
  path: Word;
  /** All that lies in it is meant too. */
  isRecursive: boolean;
}

export interface Command {
  /** As it was called, such as `/bin/rm`. Empty for a redirection or an assignment that stands alone. */
  invokedAs: Word;
  program: Word;
  args: readonly Word[];
  flags: Word[];
  operands: Word[];
  reads: FileUse[];
  /** Includes what it deletes. */
  writes: FileUse[];
  deletes: FileUse[];
  runsOpaque: boolean;
  runsDownload: boolean;
}

export const LINE_LIMITS = { characters: 262_144, depth: 64, work: 50_000, pathLength: 4096 };
const CHARACTERS_PER_UNIT = 32;

/** Nothing can be said of the line. The message follows "The command line". */
export class OpaqueLine extends Error {}

/** Counted, and not timed, since a replay must give up at the same point. */
export class LineBudget {
  spent = 0;
  private depth = 0;

  spend(units: number): void {
    this.spent += units;
    if (this.spent > LINE_LIMITS.work) throw new OpaqueLine('is too long or too intricate to follow');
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
