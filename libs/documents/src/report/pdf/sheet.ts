import PDFDocument from 'pdfkit';
import { Typesetter, type Line, type Style } from './typesetter';

/** A4, in points. */
export const PAGE = { left: 54, width: 487, top: 50, bottom: 786 };
export const INK = { text: '#1f2630', body: '#3c4655', muted: '#566070', rule: '#dfe4ea', panel: '#f3f6fa' };

export function leadingOf({ size }: Style): number {
  return 1.38 * size;
}

/** The pages of a PDF, and how far down the last one is filled. */
export class Sheet {
  readonly doc: PDFKit.PDFDocument;
  readonly type: Typesetter;
  y = PAGE.top;

  constructor(
    title: string,
    issuedAt: string,
    /** The figures that can be linked to. */
    private readonly anchors: Set<string>,
  ) {
    const info = { Title: title, Creator: 'Docket', CreationDate: new Date(issuedAt) };
    this.doc = new PDFDocument({
      size: 'A4',
      margin: 0,
      bufferPages: true,
      lang: 'en',
      displayTitle: true,
      info,
    });
    this.type = new Typesetter(this.doc);
  }

  /** Turns the page unless this much fits, and says whether it did. */
  makeRoom(height: number): boolean {
    if (this.y + height <= PAGE.bottom || this.y === PAGE.top) return false;
    this.doc.addPage();
    this.y = PAGE.top;
    return true;
  }

  write(text: string, style: Style): void {
    for (const line of this.type.set(text, style, PAGE.width)) {
      this.makeRoom(leadingOf(style));
      this.place(line, style, PAGE.left, PAGE.width, this.y);
      this.y += leadingOf(style);
    }
  }

  place(
    line: Line,
    style: Style,
    left: number,
    width: number,
    top: number,
    isFlushRight = line.isRightToLeft,
  ): void {
    this.type.draw(line, isFlushRight ? left + width - line.width : left, top + 1.08 * style.size, style);
  }

  rule(): void {
    this.doc.rect(PAGE.left, this.y, PAGE.width, 0.5).fill(INK.rule);
  }

  link(figure: string | null | undefined, left: number, top: number, width: number, height: number): void {
    if (figure && this.anchors.has(figure)) this.doc.goTo(left, top, width, height, figure);
  }
}
