// Bounds the work of the parser, which reads a text again for each substitution that is open in it.
import { LINE_LIMITS, tooIntricate } from '../words/budget';

/** In characters read. The parser cuts the text at least once for each word. */
const COST_OF_CUT = 100;
/** It looks through all that still wait for their body. */
const COST_OF_HERE_DOCUMENT = 500;
const LESS_THAN = '<'.charCodeAt(0);
/** So that a batch of short lines cannot each cost as much as the longest. */
const ALLOWED_PER_CHARACTER = 200;
/** The most that a character costs, and that each open substitution adds to it. */
const WORST = { character: 64, substitution: 5, substitutions: 256 };

/** Counted, and not timed, since a replay must give up at the same point. */
export class ParserWork {
  private spent = 0;
  private allowed = 0;
  private unmetered = 0;

  /** What to give the parser in place of the text. Counting slows it, so a text that cannot cost much is spared. */
  metered(text: string): string {
    this.allow(text.length * ALLOWED_PER_CHARACTER);
    this.unmetered += worstCostOf(text);
    return this.unmetered <= LINE_LIMITS.parsing / 2
      ? text
      : (new MeteredText(text, this) as unknown as string);
  }

  /** Where backquotes hold a backslash, the parser reads a copy of its own, which is paid for beforehand. */
  prepay(substitution: string): void {
    if (!substitution.startsWith('`') || !substitution.includes('\\')) return;
    const cost = worstCostOf(substitution);
    this.allow(cost);
    this.spend(cost);
  }

  spend(characters: number): void {
    this.spent += characters;
    if (this.spent > this.allowed) throw tooIntricate();
  }

  private allow(characters: number): void {
    this.allowed = Math.min(this.allowed + characters, LINE_LIMITS.parsing);
  }
}

function worstCostOf(text: string): number {
  const substitutions = text.split(/[$<>][({[]|<</, WORST.substitutions).length - 1;
  return text.length * (WORST.character + WORST.substitution * substitutions);
}

/** The parser has no limit of its own, but reads its text through these two methods. */
class MeteredText extends String {
  constructor(
    private readonly text: string,
    private readonly work: ParserWork,
  ) {
    super(text);
  }

  override charCodeAt(index: number): number {
    const code = this.text.charCodeAt(index);
    this.work.spend(
      code === LESS_THAN && this.text.charCodeAt(index + 1) === code ? COST_OF_HERE_DOCUMENT : 1,
    );
    return code;
  }

  override slice(start?: number, end?: number): string {
    this.work.spend(COST_OF_CUT);
    return this.text.slice(start, end);
  }
}
