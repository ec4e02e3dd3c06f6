/** Where a secret stands in a text. */
export interface Span {
  start: number;
  end: number;
  kind: string;
}

/** The first match of a global pattern from an index on; or, of a sticky one, the match at it. */
export function matchFrom(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

export function endOf(match: RegExpExecArray): number {
  return match.index + match[0].length;
}
