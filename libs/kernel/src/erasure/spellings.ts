import type { Find } from './matching/finds';
import { MIN_PHONE_DIGITS } from './matching/phone-pattern';
import { TextFinder, type Search } from './matching/text-finder';
import { TOKEN, Tokens } from './tokens';

/** Keys and ids come up again and again. */
const REMEMBERED = { length: 64, count: 20_000 };
/** What an earlier erasure or a redaction put in. These are Docket's words, and nobody's text. */
const STAND_INS = new RegExp(`${TOKEN.source}|secret-[a-z][a-z0-9]{0,31}-[0-9a-f]{16}`, 'g');

/** Finds a person's texts however they are written, and gives each spelling its own random token. */
export class Spellings {
  private readonly finder: TextFinder;
  private readonly tokens: Tokens;
  private readonly remembered = new Map<string, Search>();

  /** `draw` gives random bytes. */
  constructor(texts: readonly string[], draw: (count: number) => Uint8Array) {
    this.finder = new TextFinder(texts);
    this.tokens = new Tokens(draw, (token) => this.finder.search(token).finds.length > 0);
  }

  /** `isCut` says that Docket cut the string short, so that it may end within a text. */
  search(string: string, isCut: boolean = false): Search {
    if (isCut || string.length > REMEMBERED.length) return this.searchAfresh(string, isCut);
    let search = this.remembered.get(string);
    if (!search) {
      if (this.remembered.size >= REMEMBERED.count) this.remembered.clear();
      this.remembered.set(string, (search = this.searchAfresh(string, false)));
    }
    return search;
  }

  occurIn(string: string): boolean {
    return this.search(string).finds.length > 0;
  }

  replace(string: string, finds: readonly Find[] = this.search(string).finds): string {
    let [replaced, copied] = ['', 0];
    for (const { start, end, write } of finds) {
      const token = this.tokens.of(string.slice(start, end));
      replaced += string.slice(copied, start) + (write?.(token) ?? token);
      copied = end;
    }
    return replaced + string.slice(copied);
  }

  /** A number goes only if it is as long as a phone number. A shorter one may be anyone's amount or count. */
  erasesNumber(value: number): boolean {
    const digits = String(Math.abs(value));
    return Number.isInteger(value) && digits.length >= MIN_PHONE_DIGITS && this.occurIn(digits);
  }

  private searchAfresh(string: string, isCut: boolean): Search {
    const { finds, spared } = this.finder.search(string, isCut);
    if (finds.length + spared.length === 0) return { finds, spared };
    // For each place within a stand-in, the stand-in's span.
    const standIns = new Map<number, [number, number]>();
    for (const { 0: word, index } of string.matchAll(STAND_INS))
      for (let at = index; at < index + word.length; at++) standIns.set(at, [index, index + word.length]);
    const isOutside = ({ start, end }: Find): boolean => {
      const [from = 0, to = 0] = standIns.get(start) ?? [];
      return end > to || (start === from && end === to);
    };
    return { finds: finds.filter(isOutside), spared: spared.filter(isOutside) };
  }
}
