const PREFIX = 'erased-';
/** No vowels or digits, so that a token spells no name or number that is erased later. */
const LETTERS = 'bcdfghjkmnpqrtvw';
const LENGTH = 12;
export const TOKEN = new RegExp(`(?:${PREFIX})?[${LETTERS}]{${LENGTH}}`);

/** Gives each spelling its own random token, so that two keys that differed still do. */
export class Tokens {
  private readonly bySpelling = new Map<string, string>();

  /** `draw` gives random bytes. `isErased` says whether a token would itself hold one of the texts. */
  constructor(
    private readonly draw: (count: number) => Uint8Array,
    private readonly isErased: (token: string) => boolean,
  ) {}

  /** The token that a spelling has been given, if any. */
  given(spelling: string): string | undefined {
    return this.bySpelling.get(spelling);
  }

  of(spelling: string): string {
    let token = this.bySpelling.get(spelling);
    for (let prefix = PREFIX; token === undefined; prefix = '') {
      const drawn = prefix + [...this.draw(LENGTH)].map((byte) => LETTERS[byte % LETTERS.length]).join('');
      if (!this.isErased(drawn)) this.bySpelling.set(spelling, (token = drawn));
    }
    return token;
  }
}
