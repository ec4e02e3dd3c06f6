import type { DecodedText, Span } from './decoded-text';

/** How to find one text in folded text. */
export interface Pattern {
  /** The sources of regular expressions, in order. A text that was cut short ends after any of them. */
  pieces: string[];
  /** How many of the pieces a cut must leave, for what is left to be taken for the text. */
  minPieces: number;
  /** False if what matched is part of a longer word, address or number, and so is someone else's. */
  standsAlone(folded: DecodedText, match: Span): boolean;
}

/** Enough to tell whether a match goes on. */
const CONTEXT = 8;

export function textAround({ text }: DecodedText, { start, end }: Span): [before: string, after: string] {
  return [text.slice(Math.max(0, start - CONTEXT), start), text.slice(end, end + CONTEXT)];
}

export function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}
