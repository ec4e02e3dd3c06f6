import { hasHeadings, holdsFigures, type Cell, type Table } from '../blocks';
import { STATUSES } from '../outline';
import { INK, leadingOf, PAGE, type Sheet } from './sheet';
import type { Style } from './typesetter';

const GAP = 11;
const FIRST_COLUMN_SHARE = 0.3;
/** A row of more lines than this may be parted between pages. */
const LINES_KEPT_TOGETHER = 12;
/** Enough of a cell to tell that it must wrap. */
const MEASURED_LENGTH = 200;

export function drawTable(sheet: Sheet, table: Table): void {
  const body: Style = { size: table.isSmall ? 7 : 8, color: INK.text };
  const head: Style = { ...body, color: INK.muted, isBold: true };
  const padding = table.isSmall ? 2 : 2.5;
  const headings = table.columns.map((text): Cell => ({ text }));
  const styleOf = (row: Cell[], { status }: Cell): Style => {
    if (row === headings) return head;
    return status ? { ...body, color: STATUSES[status].color, isBold: true } : body;
  };
  const natural = headings.map(() => 0);
  for (const row of [headings, ...table.rows]) {
    row.forEach((cell, column) => {
      for (const { width } of sheet.type.set(
        cell.text.slice(0, MEASURED_LENGTH).toWellFormed(),
        styleOf(row, cell),
      ))
        natural[column] = Math.max(natural[column] ?? 0, width + 1);
    });
  }
  if (table.isLastWide) natural[0] = Math.min(natural[0] ?? 0, PAGE.width * FIRST_COLUMN_SHARE);
  const isNumeric = headings.map((_, column) => holdsFigures(table, column));
  const widths = fit(natural, PAGE.width - GAP * (natural.length - 1), isNumeric);

  function drawRow(row: Cell[]): void {
    let left = PAGE.left - GAP;
    const cells = row.map((cell, column) => {
      const [style, width] = [styleOf(row, cell), widths[column] ?? 0];
      left += GAP + (widths[column - 1] ?? 0);
      return { ...cell, style, left, width, lines: sheet.type.set(cell.text, style, width) };
    });
    const lineCount = Math.max(...cells.map(({ lines }) => lines.length));
    const keep = (lines: number): void => {
      if (sheet.makeRoom(lines * leadingOf(body) + 2 * padding) && row !== headings && hasHeadings(table))
        drawRow(headings);
    };
    keep(lineCount > LINES_KEPT_TOGETHER ? 3 : lineCount);
    sheet.y += padding;
    for (const { figure, leadsTo, anchor, left, width } of cells) {
      if (anchor) sheet.doc.addNamedDestination(anchor, 'XYZ', 0, sheet.y, 0);
      sheet.link(figure ?? leadsTo, left, sheet.y, width, leadingOf(body));
    }
    for (let index = 0; index < lineCount; index++) {
      if (lineCount > LINES_KEPT_TOGETHER) keep(1);
      cells.forEach(({ lines: { [index]: line }, style, left, width }, column) => {
        if (line) sheet.place(line, style, left, width, sheet.y, isNumeric[column] || line.isRightToLeft);
      });
      sheet.y += leadingOf(body);
    }
    sheet.y += padding;
    sheet.rule();
  }

  for (const row of hasHeadings(table) ? [headings, ...table.rows] : table.rows) drawRow(row);
}

/** Narrow columns get what they need and wide ones share the rest. Any room left goes to the widest of text. */
function fit(natural: number[], room: number, isNumeric: boolean[]): number[] {
  const widths = [...natural];
  const order = [...natural.entries()].sort(([, a], [, b]) => a - b);
  let left = room;
  order.forEach(([column, width], done) => {
    left -= widths[column] = Math.min(width, left / (order.length - done));
  });
  const [widest = 0] = order.findLast(([column]) => !isNumeric[column]) ?? [];
  return widths.with(widest, (widths[widest] ?? 0) + left);
}
