/** Five bits of each character, so letter case is ignored. A sign may pass for a letter, which costs only a try. */
const BITS = 5;
const MASK = 2 ** BITS - 1;
const TRIPLES = 2 ** (3 * BITS);

/** Up to this length, copying a text by hand is quicker than making a buffer. */
const SHORT = 128;
const scratch = new Uint8Array(SHORT);

/**
 * The low byte of each character, which says where a pattern is worth trying and is quicker to go through than text.
 * It holds until the next call, and may be longer than the text.
 */
export function lowBytesOf(text: string): Uint8Array {
  if (text.length > SHORT) {
    const { buffer, byteOffset, length } = Buffer.from(text, 'latin1');
    return new Uint8Array(buffer, byteOffset, length);
  }
  for (let index = 0; index < text.length; index++) scratch[index] = text.charCodeAt(index);
  return scratch;
}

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
  find(codes: Uint8Array, length: number): (number[] | undefined)[] | undefined {
    const { table } = this;
    let found: number[][] | undefined;
    for (let index = 0, triple = 0; index < length; index++) {
      triple = ((triple << BITS) | ((codes[index] ?? 0) & MASK)) & (TRIPLES - 1);
      const opened = table[triple] ?? 0;
      if (opened === 0) continue;
      for (let lists = opened, list = 0; lists !== 0; lists >>= 1, list++)
        if (lists & 1 && index >= 2) ((found ??= [])[list] ??= []).push(index - 2);
    }
    return found;
  }
}
