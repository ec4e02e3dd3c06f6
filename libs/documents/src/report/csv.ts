import type { Report } from '@docket/contract';
import { CSV_START, csvLine, type Cell } from '@docket/formats';
import { groundsOf, NOTICE, STATUSES } from './outline';

/** A row for each fact about the report, for each figure, and for each clause. */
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
      STATUSES[each.status].words,
      groundsOf(each),
      '',
      '',
    ]),
  ];
  return CSV_START + rows.map(csvLine).join('');
}
