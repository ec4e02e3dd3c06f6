import { secretTokensIn } from '@docket/json';
import { TOKEN, Tokens } from '../model/erasure-tokens';
import type { Span } from './matching/decoded-text';
import type { Find } from './matching/finds';
import { MIN_PHONE_DIGITS } from './matching/phone-pattern';
import { TextFinder, type Search } from './matching/text-finder';

/** Keys and ids come up again and again. */
const REMEMBERED = { length: 64, count: 20_000 };
const NOTHING: Search = { finds: [], spared: [] };
const TOKENS = new RegExp(TOKEN, 'g');

/** Finds a person's texts however they are written, and gives each spelling its own random token. */
export class Spellings {
  private readonly finder: TextFinder;
  readonly tokens: Tokens;
  private readonly remembered = new Map<string, Search>();

  /** `draw` gives random bytes. `found` are values that Docket came upon, beside the texts that it was given. */
  constructor(
    private readonly texts: readonly string[],
    private readonly draw: (count: number) => Uint8Array,
    private readonly found?: readonly string[],
    tokens?: Tokens,
  ) {
    this.finder = new TextFinder(texts, found);
    this.tokens = tokens ?? new Tokens(draw, (token) => this.finder.search(token).finds.length > 0);
  }

  /** Finds these values too, and gives the same tokens. */
  with(values: readonly string[]): Spellings {
    if (values.length === 0) return this;
    return new Spellings(this.texts, this.draw, [...(this.found ?? []), ...values], this.tokens);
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
    if (finds.length + spared.length === 0) return NOTHING;
    // What an earlier erasure or a redaction put in is Docket's word, and a part of it is nobody's text.
    const tokens = [...string.matchAll(TOKENS)].map(({ 0: { length }, index }) => ({
      start: index,
      end: index + length,
    }));
    const tokenAt = new Map<number, Span>();
    for (const token of [...tokens, ...secretTokensIn(string)])
      for (let at = token.start; at < token.end; at++) tokenAt.set(at, token);
    const isOutside = ({ start, end }: Find): boolean => {
      const token = tokenAt.get(start);
      return !token || end > token.end || (start === token.start && end === token.end);
    };
    return { finds: finds.filter(isOutside), spared: spared.filter(isOutside) };
  }
}
