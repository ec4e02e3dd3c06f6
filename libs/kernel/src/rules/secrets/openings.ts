/** Five bits of each character, so letter case is ignored. A sign may pass for a letter, which costs only a try. */
const BITS = 5;
const MASK = 2 ** BITS - 1;
const TRIPLES = 2 ** (3 * BITS);

/**
 * Finds, in one pass, where each of a few sticky patterns is worth trying: at the two or three characters with which
 * its matches open. That is several times as fast as letting each pattern search the text.
 */
export class Openings {
  private readonly table = new Uint8Array(TRIPLES);

  /** Up to 8 lists, one for each pattern. */
  constructor(lists: string[][]) {
    lists.forEach((openings, list) => {
      for (const opening of openings) {
        const [first = 0, second = 0, third] = [...opening].map((letter) => letter.charCodeAt(0) & MASK);
        for (let last = third ?? 0; last <= (third ?? MASK); last++) {
          const triple = (((first << BITS) | second) << BITS) | last;
          this.table[triple] = (this.table[triple] ?? 0) | (1 << list);
        }
      }
    });
  }

  /** For each list, the indexes in order; or nothing if there are none at all. */
  find(codes: Uint8Array): (number[] | undefined)[] | undefined {
    const { table } = this;
    let found: number[][] | undefined;
    for (let index = 0, triple = 0; index < codes.length; index++) {
      triple = ((triple << BITS) | ((codes[index] ?? 0) & MASK)) & (TRIPLES - 1);
      const opened = table[triple] ?? 0;
      if (opened === 0) continue;
      for (let lists = opened, list = 0; lists !== 0; lists >>= 1, list++)
        if (lists & 1 && index >= 2) ((found ??= [])[list] ??= []).push(index - 2);
    }
    return found;
  }
}
