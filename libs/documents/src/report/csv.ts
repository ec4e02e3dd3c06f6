import type { Report, ReportTable } from '@docket/contract';
import { CSV_START, csvLine, type Cell } from '@docket/formats';
import { groundsOf, NOTICE } from './outline';

/** The sections that say what no figure does. */
const TOLD_IN_WORDS = ['correctedSince', 'notifications', 'whatIfs'];

/** A row for each fact about the report, each figure, each clause, each paragraph of the first page and of the notes, and each row of those sections. */
export function reportCsv(report: Report): string {
  const { id, title, workspace, issuedAt, issuedBy, since, until, incident, checkpoint } = report;
  const facts = {
    id,
    title,
    workspace,
    issuedAt,
    issuedBy,
    since,
    until,
    incident,
    ...checkpoint,
    notice: NOTICE,
  };
  const rows: Cell[][] = [
    ['kind', 'key', 'label', 'value', 'text', 'event_count', 'first_events'],
    ...Object.entries(facts).map(([key, value]) => ['report', key, '', value, '', '', '']),
    ...report.figures.map(({ key, label, value, text, eventCount, firstEvents }) => [
      'figure',
      key,
      label,
      value,
      text,
      eventCount,
      firstEvents.join(' '),
    ]),
    ...report.mapping.map((each) => [
      'clause',
      `${each.framework} ${each.clause}`,
      each.asks,
      each.status.toLowerCase().replace('_', ' '),
      groundsOf(each),
      '',
      '',
    ]),
    ...report.summary.map((text) => ['summary', '', '', '', text, '', '']),
    ...report.attention.map(({ text, figure }) => ['attention', figure, '', '', text, '', '']),
    ...report.mappingNotes.map((text) => ['note', '', '', '', text, '', '']),
    ...report.sections
      .filter(({ key }) => TOLD_IN_WORDS.includes(key))
      .flatMap(({ key, tables }) => tables.flatMap((table) => rowsOf(key, table))),
  ];
  return CSV_START + rows.map(csvLine).join('');
}

function rowsOf(section: string, { title, columns, rows }: ReportTable): Cell[][] {
  return rows.map((row) => {
    const text = row.map((cell, at) => `${columns[at]}: ${cell.text}`).join('\n');
    return ['row', section, title, '', text, '', ''];
  });
}
