import type { Report } from '@docket/contract';
import { reportCsv } from './csv';
import { reportJson } from './json';
import { reportPage } from './page';

export const REPORT_MEDIA_TYPES = {
  html: 'text/html; charset=utf-8',
  pdf: 'application/pdf',
  csv: 'text/csv; charset=utf-8',
  json: 'application/json; charset=utf-8',
};

export type ReportFormat = keyof typeof REPORT_MEDIA_TYPES;

export function isReportFormat(name: string): name is ReportFormat {
  return Object.hasOwn(REPORT_MEDIA_TYPES, name);
}

/** `missing` holds the characters that no font of the PDF has. */
export async function drawReport(
  report: Report,
  format: ReportFormat,
): Promise<{ bytes: Buffer; missing: string[] }> {
  // Loaded only now, since it is slow to load.
  if (format === 'pdf') return (await import('./pdf/report-pdf.js')).reportPdf(report);
  const write = { html: reportPage, csv: reportCsv, json: reportJson }[format];
  return { bytes: Buffer.from(write(report)), missing: [] };
}
