/** A stretch of a text, in UTF-16 units. */
export interface Span {
  start: number;
  end: number;
}

/** Undoes one encoding. */
export interface Decoder {
  /** Global. It matches one escape, which stands for one character or for nothing. */
  pattern: RegExp;
  decode: (escape: string) => string;
}

/** A text as it reads once some encodings are undone, with the way back to each place in the original. */
export class DecodedText {
  constructor(
    readonly text: string,
    private readonly source?: DecodedText,
    /** Four numbers for each change: its start and end here, and then in the source. */
    private readonly changes: readonly number[] = [],
  ) {}

  /** Gives this very reading if the decoder changes nothing. */
  through({ pattern, decode }: Decoder): DecodedText {
    const changes: number[] = [];
    let [text, copied] = ['', 0];
    pattern.lastIndex = 0;
    for (let match; (match = pattern.exec(this.text));) {
      const decoded = decode(match[0]);
      if (decoded === match[0]) continue;
      text += this.text.slice(copied, match.index) + decoded;
      copied = match.index + match[0].length;
      if (decoded.length !== 1 || match[0].length !== 1)
        changes.push(text.length - decoded.length, text.length, match.index, copied);
    }
    return copied === 0 ? this : new DecodedText(text + this.text.slice(copied), this, changes);
  }

  /** For a change that moves nothing. */
  withText(text: string): DecodedText {
    return new DecodedText(text, this);
  }

  /** Where a stretch of this reading stands in the original. It takes in the whole of any escape that it touches. */
  locate({ start, end }: Span): Span {
    if (!this.source) return { start, end };
    return this.source.locate({ start: this.sourceOf(start).start, end: this.sourceOf(end - 1).end });
  }

  private sourceOf(index: number): Span {
    const { changes } = this;
    let [low, high] = [0, changes.length / 4];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((changes[middle * 4] ?? 0) <= index) low = middle + 1;
      else high = middle;
    }
    const [, after = 0, start = 0, end = 0] = low === 0 ? [] : changes.slice(low * 4 - 4, low * 4);
    return index < after ? { start, end } : { start: end + index - after, end: end + index - after + 1 };
  }
}
