import { Readable } from 'node:stream';
import type { ExportInput } from '@docket/contract';
import { isReportFormat, REPORT_MEDIA_TYPES } from '@docket/documents';
import { Refusal } from '@docket/events';
import { formatEvidenceEntry, formatEvidenceHeader, type EvidenceEntry } from '@docket/proof';
import { query } from '../core/bus/declare';
import { Jobs } from '../core/jobs/jobs';
import { MAY_DOWNLOAD, whileAllowed, type Download } from '../core/reading/downloads';
import { incidentPositions, proposalPositions } from './incidents/incident-positions';
import { Exporter } from './investigations/exporter';
import { aboutReport, MadeReports } from './reports/made-reports';
import { ReportDrawer } from './reports/report-drawer';
import { inFull, reportView } from './reports/report-view';

export interface Excerpt {
  incident?: string;
  proposal?: string;
  positions: number[];
}

/** The whole ledger, or an excerpt. */
export const EvidenceFileQuery = query('evidenceFile', {
  roles: MAY_DOWNLOAD,
  async run(caller, { excerpt }: { excerpt?: Excerpt }): Promise<Download & { verifierKey: string }> {
    const { name, ledger } = caller.workspace;
    const ofIncident =
      excerpt?.incident === undefined ? [] : await incidentPositions(caller, excerpt.incident);
    const ofProposal =
      excerpt?.proposal === undefined ? [] : await proposalPositions(caller, excerpt.proposal);
    const evidence = await ledger.evidence();
    const { note, size, verifierKey } = evidence.checkpoint;
    const pages = excerpt
      ? evidence.excerpt(await evidence.withSupport(excerpt.positions.concat(ofIncident, ofProposal)))
      : evidence.all();
    return {
      mediaType: 'application/jsonl; charset=utf-8',
      name: `${name}-${excerpt ? 'excerpt' : 'evidence'}.jsonl`,
      verifierKey,
      about: { what: excerpt ? 'EXCERPT' : 'EVIDENCE', size, filter: excerpt && excerptFilter(excerpt) },
      chunks: whileAllowed(caller, evidenceText(note, pages)),
    };
  },
});

export const ExportFileQuery = query('exportFile', {
  roles: MAY_DOWNLOAD,
  inject: [Exporter],
  async run(caller, input: ExportInput, exporter): Promise<Download & { lastPosition: number }> {
    const table = await exporter.prepare(caller, input);
    const { name, mediaType, size } = table;
    const chunks = whileAllowed(caller, table.text(caller.workspace.pacer.begin()));
    return { name, mediaType, lastPosition: size - 1, about: await table.about(), chunks };
  },
});

export const JobFileQuery = query('jobFile', {
  roles: MAY_DOWNLOAD,
  inject: [Jobs],
  async run(caller, { id }: { id: string }, jobs): Promise<Download> {
    const { file, status, kind, position, error } = await jobs.require(caller, id);
    if (!file)
      throw new Refusal(
        'NOT_FOUND',
        `The job is ${status}, and has no file.${error ? ` ${error.message}` : ''}`,
      );
    const chunks = jobs.readFile({ workspace: caller.workspace.name, id }, file.bytes);
    return {
      ...file,
      about: { what: kind, size: position + 1, ...file.about },
      chunks: whileAllowed(caller, chunks),
    };
  },
});

/** The files that `docket report` writes, under a name such as 412.pdf. */
export const ReportFileQuery = query('reportFile', {
  roles: MAY_DOWNLOAD,
  inject: [MadeReports, ReportDrawer],
  async run(caller, { name }: { name: string }, made, drawer): Promise<Download> {
    const [, id = '', format = ''] = /^(.*)\.(\w+)$/.exec(name) ?? [];
    if (!isReportFormat(format))
      throw new Refusal(
        'BAD_INPUT',
        "The name must be a report's id, and end in .html, .pdf, .csv or .json.",
      );
    const report = await made.require(caller, id);
    const view = reportView(caller, report);
    const file = await drawer.draw(caller.workspace.name, () => inFull(view), format);
    return {
      mediaType: REPORT_MEDIA_TYPES[format],
      name: `${caller.workspace.name}-report-${name}`,
      bytes: file.length,
      about: aboutReport(report),
      chunks: whileAllowed(caller, Readable.from([file])),
    };
  },
});

/** With positions as they are asked for, such as 3,10-20. */
function excerptFilter({ positions, ...rest }: Excerpt): object {
  const ranges: [first: number, last: number][] = [];
  for (const position of positions) {
    const range = ranges.at(-1);
    if (range?.[1] === position - 1) range[1] = position;
    else ranges.push([position, position]);
  }
  return { ...rest, positions: ranges.map((range) => [...new Set(range)].join('-')).join() };
}

async function* evidenceText(note: string, pages: AsyncIterable<EvidenceEntry[]>): AsyncGenerator<string> {
  yield formatEvidenceHeader(note);
  for await (const page of pages) yield page.map(formatEvidenceEntry).join('');
}
