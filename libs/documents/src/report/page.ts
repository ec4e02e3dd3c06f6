import type { Report } from '@docket/contract';
import { html, Markup, page } from '../markup';
import { anchorsIn, hasHeadings, holdsFigures, type Block, type Cell, type Table } from './blocks';
import { outline, STATUSES } from './outline';
import { SCENE_FONT_SIZE, SCENE_WIDTH, type Scene } from './scene';
import { visible } from './visible';

/** A column of cells no longer than this is never wrapped. */
const SHORT_LENGTH = 20;

export const STYLE = new Markup(`
  body { font: 15px/1.55 system-ui, sans-serif; color: #1f2630; background: #fff; max-width: 860px; margin: 48px auto; padding: 0 16px; overflow-wrap: anywhere }
  h1 { font-size: 27px; line-height: 1.25; margin: 4px 0 8px; font-weight: 600 } h3 { font-size: 14px; margin: 28px 0 8px; font-weight: 600; break-after: avoid }
  h2 { font-size: 19px; margin: 44px 0 6px; border-top: 1px solid #d9dee5; padding-top: 24px; font-weight: 600; break-after: avoid }
  h2.lead { margin-top: 26px; border: 0; padding: 0 } ul { margin: 8px 0 18px; padding-left: 20px } li { margin: 5px 0 } li::marker { color: ${STATUSES.GAP.color} }
  p { color: #3c4655; margin: 8px 0; white-space: pre-line } .note { color: #566070; font-size: 13px; margin: 6px 0 } .wide { overflow-x: auto }
  a { color: inherit; text-decoration: none } a:hover, a:focus { text-decoration: underline } nav { font-size: 13px; margin-top: 16px } nav a { color: #2a62a5; margin-right: 14px; display: inline-block }
  dl { display: grid; grid-template-columns: repeat(auto-fill, minmax(128px, 1fr)); gap: 14px 16px; margin: 18px 0 } dl div { display: flex; flex-direction: column }
  dt { font-size: 12.5px; line-height: 1.35; color: #566070 } dd { order: -1; margin: 0; font-size: 20px; font-weight: 600 }
  dl.large { background: #f3f6fa; border-radius: 8px; padding: 18px 20px; margin: 24px 0; grid-template-columns: repeat(auto-fit, minmax(116px, 1fr)) } .large dd { font-size: 27px }
  table { border-collapse: collapse; width: 100%; min-width: 560px; font-size: 13px; font-variant-numeric: tabular-nums } table.small { font-size: 12px }
  th, td { text-align: start; vertical-align: top; padding: 6px 14px 6px 0; border-bottom: 1px solid #e6eaef; white-space: pre-line } th { color: #566070; font-weight: 600 }
  .narrow { width: 30% } .number { text-align: right } .short { white-space: pre; width: 1% } tr { break-inside: avoid } tr:has(:target) { background: #fdf6e3 }
  svg { min-width: 560px; max-width: 760px; font-size: ${SCENE_FONT_SIZE}px; fill: #3c4655; break-inside: avoid }`);

export function reportPage(report: Report): string {
  return pageOf(report.title, outline(report));
}

export function pageOf(title: string, blocks: Block[]): string {
  const anchors = anchorsIn(blocks);
  const link = (key: string | null | undefined, text: string): Markup =>
    key && anchors.has(key)
      ? html`<a href="#${key}" title="${key}">${visible(text)}</a>`
      : html`${visible(text)}`;
  const headings = blocks.flatMap((block) => (block.kind === 'heading' ? [block.text] : []));
  const contents = html`<nav>${headings.map((text) => html`<a href="#${idOf(text)}">${text}</a>`)}</nav>`;
  const drawn = blocks.map((block) => (block.kind === 'contents' ? contents : draw(block, link)));
  return page(visible(title), STYLE, html`${drawn}`);
}

type Link = (key: string | null | undefined, text: string) => Markup;

function draw(block: Exclude<Block, { kind: 'contents' }>, link: Link): Markup {
  switch (block.kind) {
    case 'cover':
      return html`<p class="note">${block.above}</p><h1>${visible(block.title)}</h1><p class="note">${visible(block.below)}</p>`;
    case 'heading':
      return html`<h2 id="${idOf(block.text)}">${block.text}</h2>`;
    case 'lead':
      return html`<h2 class="lead">${block.text}</h2>`;
    case 'note':
      return html`<p class="note">${visible(block.text)}</p>`;
    case 'list':
      return html`<ul>${block.items.map(({ figure, text }) => html`<li>${link(figure, text)}</li>`)}</ul>`;
    case 'paragraph':
      return html`<p dir="auto">${visible(block.text)}</p>`;
    case 'figures': {
      const tiles = block.figures.map(
        ({ key, label, text }) => html`<div><dt>${label}</dt><dd>${link(key, text)}</dd></div>`,
      );
      return html`<dl class="${block.isLarge ? 'large' : ''}">${tiles}</dl>`;
    }
    case 'chart':
      return html`<h3>${block.title}</h3><div class="wide">${drawScene(block.title, block.scene)}</div>`;
    case 'table':
      return drawTable(block, link);
  }
}

function drawScene(title: string, { height, boxes, labels }: Scene): Markup {
  return html`<svg viewBox="0 0 ${SCENE_WIDTH} ${height}" role="img" aria-label="${title}">
    ${boxes.map(
      ({ x, y, width, height, color, hint }) =>
        html`<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${color}">${hint ? html`<title>${hint}</title>` : ''}</rect>`,
    )}
    ${labels.map(({ x, y, text, anchor }) => html`<text x="${x}" y="${y}" text-anchor="${anchor}">${text}</text>`)}
  </svg>`;
}

export function drawTable(table: Table, link: Link = (_, text) => html`${visible(text)}`): Markup {
  const { title, note, columns, rows, isSmall } = table;
  const isShort = columns.map((_, column) =>
    rows.every((row) => row[column]?.text.split('\n').every(({ length }) => length <= SHORT_LENGTH)),
  );
  const classes = columns.map((_, column) =>
    [
      holdsFigures(table, column) && 'number',
      table.isLastWide && column === 0 && 'narrow',
      isShort[column] && (column > 0 || isShort.includes(false)) && 'short',
    ]
      .filter(Boolean)
      .join(' '),
  );
  const cell = ({ text, figure, status, anchor, leadsTo }: Cell, column: number): Markup => {
    const content = status
      ? html`<b style="color: ${STATUSES[status].color}">${text}</b>`
      : link(figure ?? leadsTo, text);
    return html`<td class="${classes[column] ?? ''}" dir="auto"${anchor ? html` id="${anchor}"` : ''}>${content}</td>`;
  };
  return html`${title === undefined ? '' : html`<h3>${title}</h3>`}
    <div class="wide">
      <table class="${isSmall ? 'small' : ''}">
        <thead${hasHeadings(table) ? '' : html` hidden`}><tr>${columns.map((name, column) => html`<th scope="col" class="${classes[column] ?? ''}">${name}</th>`)}</tr></thead>
        ${rows.map((row) => html`<tr>${row.map(cell)}</tr>`)}
      </table>
    </div>
    ${note ? html`<p class="note">${note}</p>` : ''}`;
}

function idOf(heading: string): string {
  return heading.toLowerCase().replace(/\W+/g, '-');
}
