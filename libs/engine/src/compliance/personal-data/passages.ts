// Finds, in free text, the passages that are or may be about someone other than the person.
import type { WithheldAs } from '@docket/contract';
import { normal } from './person-like';
import type { OtherPeople } from './other-people';
import type { OwnDetails } from './own-details';

export interface Passage {
  start: number;
  end: number;
  cause: WithheldAs;
}

interface Word {
  start: number;
  end: number;
  text: string;
  plain: string;
}

const EMAIL =
  /(?<![\p{L}\p{N}._+-])[\p{L}\p{N}._+-]{1,64}(?:@|%40|\\u0040|&#64;)[\p{L}\p{N}-]{1,63}(?:\.[\p{L}\p{N}-]{1,63}){1,6}/gu;
/** A phone's, a card's or an account's. */
const LONG_NUMBER =
  /(?<![\p{L}\p{N}_#.-])(?:[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?[A-Z\d]{1,3}\b)?|\+?\(?\d(?:[ ().-]{0,2}\d){6,20})(?![\p{L}\p{N}_])/gu;
const DATE_OR_AMOUNT =
  /^(?:\d{4}-\d\d-\d\d(?: \d\d)?|\d\d?[.-]\d\d?[.-]\d{4}|\d+\.\d+|\d{1,3}(?:[ .]\d{3}){1,2})$/;
const WAYS =
  'street|st|road|rd|avenue|ave|lane|ln|drive|dr|boulevard|blvd|way|row|close|court|ct|place|square|terrace|crescent|gardens|highway|parkway|circle|trail|walk|hill';
const STREETS = [
  // In lower case, only the kinds of street that are no ordinary word.
  /\b\d{1,5}[a-z]?,? (?:[\p{L}'.-]{1,30} ){1,3}(?:street|road|avenue|lane|boulevard|drive)\b/giu,
  new RegExp(
    `\\b\\d{1,5}[a-zA-Z]?,? (?:[\\p{Lu}\\d][\\p{L}\\d'.-]{0,30} ){1,4}(?:${WAYS.replace(/\b[a-z]/g, (first) => first.toUpperCase())})\\b`,
    'gu',
  ),
  /(?<!\p{L})[\p{L}-]{0,30}(?:stra(?:ß|ss)e|str\.|weg|gasse|platz|allee|straat|laan|gatan|vej) \d{1,4}[a-z]?\b/giu,
  /\b\d{1,4},? (?:rue|avenue|boulevard|chemin|impasse)(?: [\p{L}'-]{1,30}){1,4}/giu,
  /\b(?:Calle|Avenida|Rua|Via|Piazza)(?: [\p{L}'-]{1,30}){1,4},? \d{1,4}\b/gu,
];
/** The flat, the town and the postcode that follow a street. */
const REST_OF_ADDRESS =
  /^(?:(?:,? in |,? |,?\r?\n)(?:(?:[Aa]pt|[Ff]lat|[Ss]uite|[Uu]nit)\.? #?\w{1,6}|(?!I\b)[\p{Lu}\d][\p{L}\d'-]{0,30})){1,10}/u;
const NAME = "\\p{Lu}[\\p{L}'’-]{1,30}(?: \\p{Lu}[\\p{L}'’-]{1,30}){0,2}";
const KIN =
  'wife|husband|partner|spouse|mother|mum|mom|father|dad|sister|brother|son|daughter|aunt|uncle|cousin|niece|nephew|grand[a-z]{2,8}|friend|boyfriend|girlfriend|neighbou?r|colleague|boss|manager|landlord|doctor|roommate|flatmate|housemate|ex';
/** A name that the ledger knows from nowhere else. */
const INTRODUCED = new RegExp(
  `\\b(?:(?:${KIN})(?:'s name is| is called| is|,|:)?|Mrs?\\.?|Ms\\.?|Miss|Dr\\.?|c/o|named|(?:spoke|talked|speak) (?:to|with)) (${NAME})`,
  'dgu',
);
/** These say more of a person who is named in the same sentence. */
const PARTICULARS =
  /\b(?:\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{2,4}|\d\d? \p{Lu}\p{Ll}{2,8} \d{4}|\p{Lu}\p{Ll}{2,8} \d\d?, \d{4}|\d{5})\b/gu;
/** Names that also begin ordinary sentences. */
const ALSO_WORDS =
  /^(?:will|may|mark|bill|grant|hope|do|so|an|he|to|no|my|can|the|long|young|good|best|price|page|still|just|love|new|test|user|customer|unknown)$/;
const WORD = /[\p{L}\p{M}\p{N}]+/gu;
const ID = /#?[\p{L}\p{N}]+(?:[_:.-][\p{L}\p{N}]+){0,8}/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]{2,}/gu;
const MAX_STREET_WORDS = 7;
const MAX_UNSPACED_NAME = 5;
const SENTENCE_END = /[.!?](?=\s+\p{Lu})|\n/gu;

export class Passages {
  constructor(
    private readonly own: OwnDetails,
    private readonly others: OtherPeople,
  ) {}

  /** In order, and none overlaps. */
  find(text: string): Passage[] {
    const words = [...text.matchAll(WORD)].map(({ 0: word, index }) => ({
      start: index,
      end: index + word.length,
      text: word,
      plain: normal(word),
    }));
    const isOwn = new Uint8Array(text.length);
    for (const { start, end } of this.own.spellings.search(text).finds) isOwn.fill(1, start, end);
    const isOthers = ({ start, end }: Passage): boolean => isOwn.subarray(start, end).includes(0);
    const found: Passage[] = [];
    // What is the person's own as a whole, such as their street, may have someone's name in it.
    for (const passage of [...this.contacts(text), ...this.streets(text, words)]) {
      const { start, end } = passage;
      if (!isOthers(passage) || this.own.has(text.slice(start, end))) isOwn.fill(1, start, end);
      else found.push(passage);
    }
    const named = [...this.ids(text), ...this.names(text, words), ...this.unspacedNames(text)];
    const passages = [...found.map((each) => this.withRestOfAddress(text, each)), ...named.filter(isOthers)];
    return passages.length === 0 ? [] : joined([...passages, ...this.particulars(text, joined(passages))]);
  }

  private *contacts(text: string): Generator<Passage> {
    for (const match of text.matchAll(EMAIL)) yield spanOf(match, 'UNSURE');
    for (const match of text.matchAll(LONG_NUMBER))
      if (!DATE_OR_AMOUNT.test(match[0])) yield spanOf(match, 'UNSURE');
  }

  private *streets(text: string, words: Word[]): Generator<Passage> {
    if (!/\d/.test(text)) return;
    const known: Passage[] = [];
    for (const [first, { start }] of words.entries()) {
      const run = words.slice(first, first + MAX_STREET_WORDS);
      let street = '';
      for (const { plain, end } of run) {
        street = street === '' ? plain : `${street} ${plain}`;
        if (this.others.streets.has(street)) known.push({ start, end, cause: 'OTHER_PERSON' });
      }
    }
    yield* known;
    const starts = new Set(known.map(({ start }) => start));
    for (const pattern of STREETS)
      for (const match of text.matchAll(pattern)) if (!starts.has(match.index)) yield spanOf(match, 'UNSURE');
  }

  private withRestOfAddress(text: string, passage: Passage): Passage {
    const found = text.slice(passage.start, passage.end);
    if (!/\p{L} /u.test(found)) return passage;
    const rest = REST_OF_ADDRESS.exec(text.slice(passage.end, passage.end + 200))?.[0] ?? '';
    return { ...passage, end: passage.end + rest.length };
  }

  /** An id that is only digits or only letters may be any number or word, unless it is all of the text. */
  private *ids(text: string): Generator<Passage> {
    const { ids, belongings, staffIds } = this.others;
    for (const match of text.matchAll(ID)) {
      for (const id of new Set([match[0], match[0].replace(/^#/, ''), ...match[0].split(/[:.]/)])) {
        if (this.own.ids.has(id) || /^\d+$/.test(id)) continue;
        if (staffIds.has(id) && !/^(?:admin|operator|auditor|reviewer)$/.test(id))
          yield spanOf(match, 'STAFF');
        else if (ids.has(id) && (id === text || !ALSO_WORDS.test(id))) yield spanOf(match, 'OTHER_PERSON');
        else if (belongings.has(id)) yield spanOf(match, 'OTHER_PERSON');
      }
    }
  }

  /** A run of names goes whole if any word of it is not the person's, so that Noah Green is not shown to Noah Brown. */
  private *names(text: string, words: Word[]): Generator<Passage> {
    const { names, staffNames, staffIds } = this.others;
    const isStaff = (word: string): boolean => staffNames.has(word) || staffIds.has(word);
    const isName = ({ plain }: Word): boolean => names.has(plain) || isStaff(plain) || this.own.isName(plain);
    for (let first = 0; first < words.length; first++) {
      const run: Word[] = [];
      for (let word; (word = words[first]) && isName(word); first++) {
        const last = run.at(-1);
        if (last && !/^[ _.'’-]$/.test(text.slice(last.end, word.start))) break;
        run.push(word);
      }
      if (run.length === 0) continue;
      first--;
      const strangers = run.filter(({ plain }) => !this.own.isName(plain));
      const isTelling = ({ text: word, plain }: Word): boolean =>
        !ALSO_WORDS.test(plain) &&
        !/^(?:admin|operator|auditor|reviewer)$/.test(plain) &&
        (run.length > 1 || !/^\p{Ll}/u.test(word));
      const isCapitalised = run.length > 1 && run.every((word) => /^\p{Lu}/u.test(word.text));
      if (!strangers.some((word) => isCapitalised || isTelling(word))) continue;
      const [start, end] = [run[0]?.start ?? 0, run.at(-1)?.end ?? 0];
      // With a surname that is known from nowhere else.
      const surname = /^ \p{Lu}\p{Ll}{1,30}/u.exec(text.slice(end, end + 32))?.[0] ?? '';
      const cause = strangers.some(({ plain }) => isStaff(plain)) ? 'STAFF' : 'OTHER_PERSON';
      yield { start, end: end + surname.length, cause };
    }
    for (const match of text.matchAll(INTRODUCED)) {
      const [start = 0, end = 0] = match.indices?.[1] ?? [];
      if (!this.own.has(match[1] ?? '')) yield { start, end, cause: 'OTHER_PERSON' };
    }
  }

  /** These scripts do not mark where a name ends. */
  private *unspacedNames(text: string): Generator<Passage> {
    for (const { 0: run, index } of text.matchAll(UNSPACED)) {
      for (let from = 0; from < run.length - 1; from++) {
        for (let to = from + 2; to <= Math.min(run.length, from + MAX_UNSPACED_NAME); to++) {
          const name = normal(run.slice(from, to));
          if (this.others.names.has(name) && !this.own.isName(name))
            yield { start: index + from, end: index + to, cause: 'OTHER_PERSON' };
        }
      }
    }
  }

  private *particulars(text: string, passages: Passage[]): Generator<Passage> {
    let next = 0;
    for (const sentence of sentencesOf(text)) {
      while ((passages[next]?.end ?? Infinity) <= sentence.start) next++;
      const passage = passages[next];
      if (!passage || passage.start >= sentence.end || passage.cause === 'STAFF') continue;
      for (const match of text.slice(sentence.start, sentence.end).matchAll(PARTICULARS)) {
        const start = sentence.start + match.index;
        if (!this.own.has(match[0])) yield { start, end: start + match[0].length, cause: passage.cause };
      }
    }
  }
}

export function sentencesOf(text: string): { start: number; end: number }[] {
  const ends = [...[...text.matchAll(SENTENCE_END)].map(({ index }) => index + 1), text.length];
  return ends.map((end, index) => ({ start: ends[index - 1] ?? 0, end }));
}

function spanOf({ 0: { length }, index }: RegExpExecArray, cause: WithheldAs): Passage {
  return { start: index, end: index + length, cause };
}

function joined(passages: Passage[]): Passage[] {
  const result: Passage[] = [];
  for (const passage of passages.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = result.at(-1);
    if (!last || passage.start > last.end) result.push({ ...passage });
    else
      Object.assign(last, {
        end: Math.max(last.end, passage.end),
        cause: last.cause === 'UNSURE' ? passage.cause : last.cause,
      });
  }
  return result;
}
