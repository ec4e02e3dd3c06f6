import { RE2JS } from '@bufbuild/re2';

const MAX_CACHED_PATTERNS = 256;
const OPEN_ENDED = /[*+|]|,\}/;

export interface Pattern {
  test(text: string): boolean;
  /** Work for each character, in the steps of `WORK`. */
  stepsPerCharacter: number;
}

const patterns = new Map<string, Pattern>();

/** RE2 matches in linear time, whatever the pattern. */
export function compilePattern(source: string): Pattern {
  if (patterns.size >= MAX_CACHED_PATTERNS) patterns.clear();
  const pattern = patterns.get(source) ?? compile(source);
  patterns.set(source, pattern);
  return pattern;
}

function compile(source: string): Pattern {
  const compiled = RE2JS.compile(source);
  // Each copy that a count such as {500} makes may be at work at once, unless matches can start in one place only.
  const startsOnce = source.startsWith('^') && !OPEN_ENDED.test(source);
  const copies = startsOnce ? 0 : Math.max(0, compiled.re2().prog.numInst() - source.length - 4);
  return {
    test: (text) => compiled.test(text),
    stepsPerCharacter: 4 * Math.ceil(source.length / 32) + 2 * copies,
  };
}
