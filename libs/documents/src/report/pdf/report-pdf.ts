import { buffer } from 'node:stream/consumers';
import type { AttentionItem, Figure, Report } from '@docket/contract';
import { anchorsIn, type Block } from '../blocks';
import { outline, STATUSES } from '../outline';
import { SCENE_FONT_SIZE, SCENE_WIDTH, type Scene } from '../scene';
import { INK, leadingOf, PAGE, Sheet } from './sheet';
import { drawTable } from './table';
import type { Style } from './typesetter';

const STYLES = {
  title: { size: 18, color: INK.text, isBold: true },
  heading: { size: 12, color: INK.text, isBold: true },
  caption: { size: 9, color: INK.text, isBold: true },
  body: { size: 9.25, color: INK.body },
  note: { size: 7.75, color: INK.muted },
} satisfies Record<string, Style>;

const TILES_ACROSS = 6;
const INDENT = 12;
const SCALE = PAGE.width / SCENE_WIDTH;

/** `missing` holds the characters that no font has. */
export function reportPdf(report: Report): Promise<{ bytes: Buffer; missing: string[] }> {
  const footer = `Docket report ${report.id}, workspace ${report.workspace}`;
  return pdfOf({ title: report.title, madeAt: report.issuedAt, footer }, outline(report));
}

export async function pdfOf(
  { title, madeAt, footer }: { title: string; madeAt: string; footer: string },
  blocks: Block[],
): Promise<{ bytes: Buffer; missing: string[] }> {
  const sheet = new Sheet(title, madeAt, anchorsIn(blocks));
  for (const block of blocks) draw(sheet, block);
  const missing = [...sheet.type.missing];
  if (missing.length > 0) {
    sheet.y += 12;
    sheet.write(
      'A character that no font here has is shown by its Unicode number, as [U+…]. The HTML and JSON forms of this report hold the character itself.',
      STYLES.note,
    );
  }
  drawFooters(sheet, footer);
  sheet.doc.end();
  return { bytes: await buffer(sheet.doc), missing };
}

function draw(sheet: Sheet, block: Block): void {
  switch (block.kind) {
    case 'cover':
      sheet.write(block.above, { ...STYLES.body, color: INK.muted });
      sheet.write(block.title, STYLES.title);
      sheet.y += 2;
      return sheet.write(block.below, { ...STYLES.body, color: INK.muted });
    case 'heading':
      if (sheet.y > PAGE.top) sheet.y += 14;
      sheet.makeRoom(90);
      sheet.doc.outline.addItem(block.text);
      return sheet.write(block.text, STYLES.heading);
    case 'lead':
      sheet.y += 10;
      sheet.makeRoom(50);
      sheet.doc.outline.addItem(block.text);
      return sheet.write(block.text, STYLES.heading);
    case 'contents':
      if (block.turnsPage) sheet.makeRoom(Infinity);
      return;
    case 'list':
      return block.items.forEach((item) => drawItem(sheet, item));
    case 'note':
      sheet.y += 4;
      return sheet.write(block.text, STYLES.note);
    case 'paragraph':
      sheet.y += 4;
      return sheet.write(block.text, STYLES.body);
    case 'figures':
      for (let from = 0; from < block.figures.length; from += TILES_ACROSS)
        drawFigures(sheet, block.figures.slice(from, from + TILES_ACROSS), block.isLarge === true);
      return;
    case 'chart':
      drawCaption(sheet, block.title, block.scene.height * SCALE);
      return drawScene(sheet, block.scene);
    case 'table':
      drawCaption(sheet, block.title, block.title === undefined ? 30 : 50);
      drawTable(sheet, block);
      if (block.note) draw(sheet, { kind: 'note', text: block.note });
  }
}

function drawItem(sheet: Sheet, { text, figure }: AttentionItem): void {
  const [left, width] = [PAGE.left + INDENT, PAGE.width - INDENT];
  const lines = sheet.type.set(text, STYLES.body, width);
  const height = lines.length * leadingOf(STYLES.body);
  sheet.y += 3;
  sheet.makeRoom(height);
  sheet.doc.circle(PAGE.left + 3, sheet.y + 7, 1.8).fill(STATUSES.GAP.color);
  sheet.link(figure, left, sheet.y, width, height);
  for (const line of lines) {
    sheet.place(line, STYLES.body, left, width, sheet.y);
    sheet.y += leadingOf(STYLES.body);
  }
}

function drawCaption(sheet: Sheet, title: string | undefined, heightBelow: number): void {
  sheet.y += title === undefined ? 2 : 8;
  sheet.makeRoom(leadingOf(STYLES.caption) + 2 + heightBelow);
  if (title !== undefined) sheet.write(title, STYLES.caption);
  sheet.y += 2;
}

function drawFigures(sheet: Sheet, figures: Figure[], isLarge: boolean): void {
  const inset = isLarge ? 13 : 0;
  const value: Style = { size: isLarge ? 17 : 13, color: INK.text, isBold: true };
  const slot = (PAGE.width - 2 * inset) / TILES_ACROSS;
  const tiles = figures.map(({ key, label, text }) => {
    // A long number shrinks to fit its tile.
    const size = Math.min(
      value.size,
      (value.size * (slot - 6)) / (sheet.type.set(text, value)[0]?.width ?? 1),
    );
    return { key, style: { ...value, size }, text, label: sheet.type.set(label, STYLES.note, slot - 12) };
  });
  const height =
    leadingOf(value) + leadingOf(STYLES.note) * Math.max(...tiles.map(({ label }) => label.length));
  sheet.y += isLarge ? 14 : 8;
  sheet.makeRoom(height + 2 * inset);
  if (isLarge)
    sheet.doc.roundedRect(PAGE.left, sheet.y, PAGE.width, height + 2 * inset - 4, 5).fill(INK.panel);
  const top = sheet.y + (isLarge ? inset - 4 : 0);
  tiles.forEach(({ key, style, text, label }, index) => {
    const left = PAGE.left + inset + index * slot;
    for (const line of sheet.type.set(text, style))
      sheet.type.draw(line, left, top + 1.08 * value.size, style);
    label.forEach((line, row) =>
      sheet.place(line, STYLES.note, left, slot, top + leadingOf(value) + row * leadingOf(STYLES.note)),
    );
    sheet.link(key, left, top, slot, height);
  });
  sheet.y += height + (isLarge ? 2 * inset + 6 : 0);
}

function drawScene(sheet: Sheet, { height, boxes, labels }: Scene): void {
  const style: Style = { size: SCENE_FONT_SIZE * SCALE * 0.95, color: INK.body };
  for (const { x, y, width, height, color } of boxes)
    sheet.doc.rect(PAGE.left + x * SCALE, sheet.y + y * SCALE, width * SCALE, height * SCALE).fill(color);
  for (const { x, y, text, anchor } of labels) {
    for (const line of sheet.type.set(text, style)) {
      const shift = { start: 0, middle: line.width / 2, end: line.width }[anchor];
      sheet.type.draw(line, PAGE.left + x * SCALE - shift, sheet.y + y * SCALE, style);
    }
  }
  sheet.y += height * SCALE;
}

function drawFooters(sheet: Sheet, name: string): void {
  const { count } = sheet.doc.bufferedPageRange();
  for (let page = 0; page < count; page++) {
    sheet.doc.switchToPage(page);
    for (const text of [name, `Page ${page + 1} of ${count}`]) {
      for (const line of sheet.type.set(text, STYLES.note))
        sheet.place(line, STYLES.note, PAGE.left, PAGE.width, PAGE.bottom + 18, text !== name);
    }
  }
}
