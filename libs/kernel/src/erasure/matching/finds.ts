import type { Span } from './decoded-text';

/** A stretch of a string, as it is stored, that spells one or more of the texts. */
export interface Find extends Span {
  /** Their indexes. */
  texts: number[];
  /** How a token must be written there, if not as it is. */
  write?: (token: string) => string;
}

/** In order, and joined where they overlap, so that a text within another leaves nothing of that one. */
export function joinOverlapping(finds: Find[]): Find[] {
  const joined: Find[] = [];
  for (const find of finds.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = joined.at(-1);
    if (!last || find.start >= last.end) {
      joined.push({ ...find });
      continue;
    }
    last.texts = [...new Set([...last.texts, ...find.texts])];
    if (find.end > last.end) Object.assign(last, { end: find.end, write: undefined });
  }
  return joined;
}

export function textsOf(finds: readonly Find[]): number[] {
  return [...new Set(finds.flatMap(({ texts }) => texts))];
}
