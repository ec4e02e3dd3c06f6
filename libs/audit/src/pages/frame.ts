import { drawTable, html, Markup, page, STYLE } from '@docket/documents';
import type { Manifest } from '../manifest';

const OWN_STYLE = new Markup(`
  a { color: #2a62a5; text-decoration: underline } code { font: 13px ui-monospace, monospace } ol { padding-left: 22px }
  pre { font: 13px/1.5 ui-monospace, monospace; background: #f3f6fa; border-radius: 8px; padding: 12px 16px; white-space: pre-wrap }
  .criteria th:last-child { width: 42% }
  .warning { border-left: 4px solid #b4530a; background: #fdf6e3; padding: 10px 16px; margin: 16px 0 }`);

export function framed({ workspace }: Manifest, title: string, body: Markup): string {
  return page(
    title,
    html`${STYLE}${OWN_STYLE}`,
    html`<p class="note">Docket audit package, workspace ${workspace}</p><h1>${title}</h1>${body}`,
  );
}

export function textTable(columns: string[], rows: string[][]): Markup {
  return drawTable({ kind: 'table', columns, rows: rows.map((row) => row.map((text) => ({ text }))) });
}

export function linkTo(file: string): Markup {
  return html`<a href="${file}">${file}</a>`;
}
