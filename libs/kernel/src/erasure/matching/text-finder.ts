import { findInBlobs } from './blobs';
import { DecodedText } from './decoded-text';
import { BROKEN_END, decodings } from './decoders';
import { joinOverlapping, type Find } from './finds';
import { fold } from './folding';
import { readFound, readTexts } from './given-text';
import type { Pattern } from './pattern';

const MAX_BLOB_DEPTH = 3;
const GROUP_SIZE = 32;

interface Matcher {
  text: number;
  pattern: Pattern;
  whole: RegExp;
  /** Also matches a start of the text at the very end. */
  cut: RegExp;
}

export interface Search {
  finds: Find[];
  /** Where a text is only part of a longer word, address or number. */
  spared: Find[];
}

/** Finds texts in a string: it decodes the string, folds each reading, and maps what matches back. */
export class TextFinder {
  private readonly matchers: Matcher[];
  /** Each matches if one of its matchers does, so that most strings need only these few. */
  private readonly groups: { any: RegExp; matchers: Matcher[] }[] = [];

  /** `found` are values that Docket came upon. Their indexes follow those of the texts, of which there may then be none. */
  constructor(texts: readonly string[], found?: readonly string[]) {
    const given = found && texts.length === 0 ? [] : readTexts(texts);
    this.matchers = [...given, ...(found ?? []).map(readFound)].flatMap((patterns, text) =>
      patterns.map((pattern) => {
        const { pieces, minPieces } = pattern;
        const cut = pieces.map((piece, index) => (index < minPieces ? piece : `(?:$|${piece})`));
        return { text, pattern, whole: new RegExp(pieces.join(''), 'g'), cut: new RegExp(cut.join(''), 'g') };
      }),
    );
    for (let from = 0; from < this.matchers.length; from += GROUP_SIZE) {
      const matchers = this.matchers.slice(from, from + GROUP_SIZE);
      this.groups.push({ any: new RegExp(matchers.map(({ whole }) => whole.source).join('|')), matchers });
    }
  }

  /** `isCut` says that the string is the start of a longer one. The finds are in order, and none overlaps. */
  search(string: string, isCut: boolean = false, depth: number = 0): Search {
    const finds: Find[] = [];
    const spared: Find[] = [];
    if (this.matchers.length === 0) return { finds, spared };
    const searched = new Set<string>();
    const matched = new Map<DecodedText, Verdict[]>();
    const inBlob = (text: string, isLast: boolean): Find[] =>
      this.search(text, isCut && isLast, depth + 1).finds;
    for (const readings of decodings(new DecodedText(string))) {
      // The most decoded reading of a place has the last word: `%20Mark` is a word, and `Ren%C3%A9e` is not Ren.
      const verdicts = new Map<string, Verdict>();
      for (const reading of readings) {
        const found = matched.get(reading) ?? this.match(reading, isCut);
        for (const each of found) verdicts.set(`${each.end}-${each.texts[0]}`, each);
        if (!matched.has(reading) && depth < MAX_BLOB_DEPTH)
          for (const find of findInBlobs(reading, inBlob, searched)) finds.push(find);
        matched.set(reading, found);
      }
      for (const { standsAlone, ...find } of verdicts.values()) (standsAlone ? finds : spared).push(find);
    }
    const erased = new Set(finds.map(({ end }) => end));
    return { finds: joinOverlapping(finds), spared: spared.filter(({ end }) => !erased.has(end)) };
  }

  private match(reading: DecodedText, isCut: boolean): Verdict[] {
    const verdicts: Verdict[] = [];
    for (const folded of (isCut ? [reading, reading.through(BROKEN_END)] : [reading]).map(fold)) {
      const matchers = this.groups.flatMap((group) =>
        isCut || group.any.test(folded.text) ? group.matchers : [],
      );
      for (const { text, pattern, whole, cut } of matchers) {
        const expression = isCut ? cut : whole;
        expression.lastIndex = 0;
        for (let match; (match = expression.exec(folded.text));) {
          const span = { start: match.index, end: expression.lastIndex };
          const standsAlone = pattern.standsAlone(folded, span);
          verdicts.push({ ...folded.locate(span), texts: [text], standsAlone });
          if (!standsAlone) expression.lastIndex = span.start + 1;
        }
      }
    }
    return verdicts;
  }
}

type Verdict = Find & { standsAlone: boolean };
