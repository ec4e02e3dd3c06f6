import { RE2JS } from 're2js';

const MAX_CACHED_PATTERNS = 256;
const OPEN_ENDED = /[*+|]|,\}/;

export interface Pattern {
  test(text: string): boolean;
  /** Work for each character, in the steps of `WORK`. */
  stepsPerCharacter: number;
}

/** Gives a pattern's test, and the number of instructions in its program. */
type Engine = (source: string) => { test: (text: string) => boolean; size: number };

/** Prices an engine's patterns, and keeps the latest. */
export function patternCompiler(engine: Engine): (source: string) => Pattern {
  const patterns = new Map<string, Pattern>();
  return (source) => {
    if (patterns.size >= MAX_CACHED_PATTERNS) patterns.clear();
    const pattern = patterns.get(source) ?? priced(source, engine(source));
    patterns.set(source, pattern);
    return pattern;
  };
}

function priced(source: string, { test, size }: ReturnType<Engine>): Pattern {
  // Each copy that a count such as {500} makes may be at work at once, unless matches can start in one place only.
  const startsOnce = source.startsWith('^') && !OPEN_ENDED.test(source);
  const copies = startsOnce ? 0 : Math.max(0, size - source.length - 4);
  return { test, stepsPerCharacter: 4 * Math.ceil(source.length / 32) + 2 * copies };
}

/** RE2 matches in linear time, whatever the pattern. This port has its own Unicode tables, and never reads Node's. */
export const compilePattern = patternCompiler((source) => {
  const compiled = RE2JS.compile(source);
  return { test: (text) => compiled.test(text), size: compiled.programSize() };
});
