// The parts that the page and the PDF both draw.
import type { AttentionItem, EvidenceStatus, Figure, ReportCell } from '@docket/contract';
import type { Scene } from './scene';

export interface Cell extends ReportCell {
  status?: EvidenceStatus;
  /** The key of the figure whose links lead here. */
  anchor?: string;
  /** The key of a figure that it links to, though it does not show it. */
  leadsTo?: string;
}

export interface Table {
  kind: 'table';
  title?: string;
  note?: string | null;
  columns: string[];
  rows: Cell[][];
  isSmall?: boolean;
  /** The last column gets most of the width. */
  isLastWide?: boolean;
}

export type Block =
  | { kind: 'cover'; above: string; title: string; below: string }
  /** A lead is a heading on the first page. */
  | { kind: 'heading' | 'lead' | 'paragraph' | 'note'; text: string }
  | { kind: 'list'; items: AttentionItem[] }
  /** Ends the first page. */
  | { kind: 'contents'; turnsPage: boolean }
  | { kind: 'figures'; figures: Figure[]; isLarge?: boolean }
  | { kind: 'chart'; title: string; scene: Scene }
  | Table;

/** The keys of the figures that can be linked to. */
export function anchorsIn(blocks: Block[]): Set<string> {
  const cells = blocks.flatMap((block) => (block.kind === 'table' ? block.rows.flat() : []));
  return new Set(cells.flatMap(({ anchor }) => anchor ?? []));
}

/** A table of names and values needs no headings. */
export function hasHeadings({ columns }: Table): boolean {
  return columns.join() !== 'Part,Value';
}

export function holdsFigures({ rows }: Table, column: number): boolean {
  return rows.some((row) => typeof row[column]?.figure === 'string');
}
