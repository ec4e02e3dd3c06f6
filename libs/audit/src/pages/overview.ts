// The page that an auditor opens first.
import type { ClauseMapping } from '@docket/contract';
import { clauseTable, drawTable, groundsOf, html, STATUSES, visible } from '@docket/documents';
import { CSV_START, csvLine } from '@docket/formats';
import { FILES, type Manifest } from '../manifest';
import { TABLES, type TableName } from '../tables';
import { framed, linkTo } from './frame';

export interface Overview {
  manifest: Manifest;
  /** The report's. */
  title: string;
  /** Who made it, when, and under which checkpoint. */
  origin: string;
  /** What its reader must know of the period, the sample and the ledger. */
  notes: string[];
  rows: Record<TableName, number>;
  criteria: ClauseMapping[];
}

const NOTICE =
  'This package sets out what was recorded. It is no opinion and no finding of conformity: much of what each criterion asks cannot be seen in a ledger, and neither can anything that was done without asking Docket.';
const SOURCES =
  'The numbers are those of the 2017 Trust Services Criteria and of ISO/IEC 42001:2023. They were checked against quotations by others, and not at the publishers. The report has the EU AI Act, the NIST AI RMF and ISO/IEC 27001.';

const OTHER_FILES: [string, string][] = [
  [FILES.criteria, 'The table of criteria below.'],
  [FILES.evidence, 'Every event of the ledger up to the signed checkpoint, before and after the period too.'],
  [FILES.verifier, 'Checks the evidence in a browser, offline.'],
  [FILES.manifest, 'The period, the seed and the checkpoint, for programs.'],
  [FILES.hashes, 'The SHA-256 of every other file.'],
];

export function overviewPage({ manifest, title, origin, notes, rows, criteria }: Overview): string {
  const files = [
    html`<tr><td class="short">${linkTo('report.pdf')}</td><td></td><td>Report ${manifest.report} on the period. The same is in ${linkTo('report.html')} and ${linkTo('report.json')}.</td></tr>`,
    ...Object.entries(TABLES).map(
      ([name, { file, about }]) =>
        html`<tr><td class="short">${linkTo(file)}</td><td class="number short">${rows[name as TableName].toLocaleString('en-US')}</td><td>${about}</td></tr>`,
    ),
    ...OTHER_FILES.map(
      ([file, about]) => html`<tr><td class="short">${linkTo(file)}</td><td></td><td>${about}</td></tr>`,
    ),
  ];
  return framed(
    manifest,
    title,
    html`<p class="note">${visible(origin)}</p>
      <p>Check this package before you rely on it: ${linkTo(FILES.verifying)} says how, and how to draw the sample again. ${gapsInWords(criteria)}</p>
      ${notes.length > 0 ? html`<ul>${notes.map((note) => html`<li>${visible(note)}</li>`)}</ul>` : ''}
      <p class="warning">The evidence holds all that people and agents wrote, which may be personal. A later erasure cannot reach this copy.</p>
      <h2>What is in it</h2>
      <div class="wide"><table><thead><tr><th scope="col">File</th><th scope="col" class="number short">Rows</th><th scope="col">Holds</th></tr></thead>${files}</table></div>
      <p class="note">A row's first column, <code>event</code>, is a position in the ledger: event N is line N + 2 of the evidence. A grant, a proposal, a request, a review and an incident each go by the event that began it. Times are in UTC. <code>$server</code> and <code>$kernel</code> are Docket itself. Text that a spreadsheet could take for a formula has an apostrophe before it.</p>
      <h2>SOC 2 and ISO/IEC 42001</h2>
      <p class="note">Each criterion is put in our own words, and concerns only what passes through Docket. "Records found" means that the ledger holds records that bear on it, "gap" that it holds something to explain or mend, and "nothing recorded" that it shows nothing either way. ${NOTICE}</p>
      <div class="criteria">${drawTable(clauseTable(criteria))}</div>
      <p class="note">${SOURCES}</p>`,
  );
}

export function gapsInWords(criteria: Pick<ClauseMapping, 'framework' | 'clause' | 'status'>[]): string {
  const frameworks = [...new Set(criteria.map(({ framework }) => framework))];
  const sentences = frameworks.map((name) => {
    const gaps = criteria.flatMap(({ framework, clause, status }) =>
      framework === name && status === 'GAP' ? clause : [],
    );
    return `Under ${name}, the ledger shows ${gaps.length > 0 ? `a gap in ${gaps.join(', ')}` : 'no gap'}.`;
  });
  return sentences.join(' ');
}

export function criteriaCsv(criteria: ClauseMapping[]): string {
  const rows = criteria.map((each) => [
    ...[each.framework, each.clause, each.asks],
    ...[STATUSES[each.status].words, groundsOf(each)],
  ]);
  return CSV_START + [['framework', 'criterion', 'asks', 'result', 'grounds'], ...rows].map(csvLine).join('');
}
