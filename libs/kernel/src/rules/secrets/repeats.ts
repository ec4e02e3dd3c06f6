// A password has no form of its own. Once a call has named one, it is known by its digest where it comes again.
import { secretTokensIn, type Json } from '@docket/json';
import { isNoWord } from './names';
import { isProgram, SHELL_WORD } from './shell-words';
import type { Span } from './span';

/** The kinds that are found by what stands beside them. In a rule, such a find is as likely to be what it looks for. */
export const LABELLED_KINDS = new Set(['password', 'apikey', 'token', 'credential', 'bearer']);

/** Bounds the time for which one input holds the ledger. A plain word costs none, and a file's path some dozens. */
const MAX_DIGESTS = 5000;
/** One request may hold a thousand proposals. */
export const MAX_DIGESTS_IN_PROPOSAL = 300;
/** From this length, letters alone are no ordinary word. */
const MIN_LETTERS = 12;
const RUN = /\S{6,}/g;
/** A secret may start or end at any punctuation, as in `admin/hunter22:`. */
const PART = /[\p{L}\p{N}]+|\S/gu;
const MAX_PARTS = 16;
const MAX_LENGTH = 256;

export class Repeats {
  private readonly kinds = new Map<string, string>();
  private digits = 0;

  /** `redacted` holds the tokens of the secrets to look for. */
  constructor(
    redacted: Json | undefined,
    private readonly digestOf: (secret: string) => string,
    private digestsLeft: number = MAX_DIGESTS,
  ) {
    for (const { kind, digest } of secretTokensIn(JSON.stringify(redacted ?? null))) {
      if (LABELLED_KINDS.has(kind)) this.kinds.set(digest, kind);
      this.digits = digest.length;
    }
  }

  get isEmpty(): boolean {
    return this.kinds.size === 0;
  }

  findIn(text: string): Span[] {
    const spans: Span[] = [];
    for (const run of text.matchAll(RUN)) {
      const starts: number[] = [];
      for (const part of run[0].matchAll(PART)) {
        if (this.digestsLeft <= 0) return spans;
        const start = run.index + part.index;
        if (starts.push(start) > MAX_PARTS) starts.shift();
        for (const from of starts) this.check(text, from, start + part[0].length, spans);
      }
    }
    return spans;
  }

  private check(text: string, start: number, end: number, spans: Span[]): void {
    if (end - start > MAX_LENGTH) return;
    const candidate = text.slice(start, end);
    // A password such as `postgres` is also a word, and would be given away by the places where it went.
    if ((candidate.length < MIN_LETTERS && !isNoWord(candidate)) || isProgram(candidate)) return;
    this.digestsLeft--;
    const kind = this.kinds.get(this.digestOf(candidate).slice(0, this.digits));
    if (kind === undefined) return;
    for (const { 0: word, index } of candidate.matchAll(SHELL_WORD))
      spans.push({ start: start + index, end: start + index + word.length, kind });
  }
}
