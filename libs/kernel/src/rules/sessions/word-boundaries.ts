// Where a word, an address or a number ends. Letters are those of the tables that Docket carries, never Node's.
import { characters as letters } from 'regenerate-unicode-properties/General_Category/Letter';
import { characters as marks } from 'regenerate-unicode-properties/General_Category/Mark';
import { characters as numbers } from 'regenerate-unicode-properties/General_Category/Number';
import { characters as unassigned } from 'regenerate-unicode-properties/General_Category/Unassigned';

/** Thai, Lao, Myanmar, Khmer, Chinese, Japanese and Korean, whose words touch an address or a number beside them. */
const UNSPACED = String.raw`[\u0e00-\u0eff\u1000-\u109f\u1100-\u11ff\u1780-\u17ff\u3005-\u9fff\uac00-\ud7ff\uf900-\ufaff\uff66-\uffdc\u{20000}-\u{323af}]`;

/** These make one whole of the words on either side, as in `jim.bob@example.com/a-b`. The last four are invisible. */
const JOINER = String.raw`[-.@+/\\'’%&?~\u2010\u2011\u00ad\u200b-\u200d\u2060]`;
/** These do so only between digits, as in `1,100` and `10:30`. */
const DIGIT_JOINER = String.raw`[,:\u00a0\u2009\u202f\u2012\u2013\u2212\u066b\u066c\uff0c\uff0e]`;
const MAX_JOINERS = 8;
const JOINERS = `(?:${JOINER}|:(?=[/\\\\])){0,${MAX_JOINERS}}`;

interface Patterns {
  inside: RegExp;
  word: RegExp;
}

/** Built at first use, since writing out the tables would slow the start of every command. */
let patterns: Patterns | undefined;

function buildPatterns(): Patterns {
  const [letter, mark, digit, unknown] = [letters, marks, numbers, unassigned].map((table) =>
    table.toString({ hasUnicodeFlag: true }),
  );
  // A character that the tables do not know may be a letter. A variation selector belongs to an emoji.
  const inWord = String.raw`(?![\ufe00-\ufe0f])(?:_|${letter}|${mark}|${digit}|${unknown})`;
  const spacedLetter = `(?:(?!${UNSPACED})${inWord})`;
  const unspacedLetter = `(?:(?=${UNSPACED})${inWord})`;

  // Each matches at a place that is inside a whole.
  const inside = [
    // An ellipsis parts two words, as a space does.
    String.raw`(?<=${spacedLetter}${JOINERS})(?<!\.\.\.)(?!\.\.\.${spacedLetter})(?=${JOINERS}${spacedLetter})`,
    `(?<=${unspacedLetter})(?=${unspacedLetter})`,
    `(?<=${digit})(?=${DIGIT_JOINER}${digit}|[十百千万萬亿億])`,
    `(?<=${digit}${DIGIT_JOINER})(?=${digit})`,
    // A sign, a decimal point or the start of a path: `-100`, `.5`, `/etc`.
    String.raw`(?<=(?<![-.])[-.\u2212])(?=${digit})`,
    String.raw`(?<=[/\\])(?=${spacedLetter})`,
    String.raw`(?<=[.~])(?=[/\\]${spacedLetter})`,
  ];

  return {
    inside: new RegExp(inside.join('|'), 'uy'),
    word: new RegExp(`${spacedLetter}+|${unspacedLetter}+`, 'gu'),
  };
}

/** Whether a text that starts or ends at this offset cuts nothing in two. */
export function isBoundary(text: string, offset: number): boolean {
  if ((text.codePointAt(offset - 1) ?? 0) > 0xffff) return false;
  const { inside } = (patterns ??= buildPatterns());
  inside.lastIndex = offset;
  return !inside.test(text);
}

/** The runs of letters and digits. No boundary lies within one. */
export function wordsOf(text: string): string[] {
  return text.match((patterns ??= buildPatterns()).word) ?? [];
}
