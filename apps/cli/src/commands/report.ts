import { access, constants, stat } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
import type { Event, Report } from '@docket/client';
import {
  codeOf,
  damageIn,
  drawReport,
  isReportFormat,
  summarize,
  type ReportFormat,
} from '@docket/documents';
import { FileError, toFileError } from '@docket/formats';
import { connect } from '../connect';
import { EXIT, UsageError } from '../failure';
import { fetchReport } from '../fetch-report';
import { withFile } from '../files';
import { oneLine } from '../histories/describe';
import { allPages, eachPage, PAGE_INFO, type Page } from '../pages';
import { readPeriod, showTime } from '../times';
import { count, print, report, warn, type ReportFlags } from '../output';
import { saveFile } from '../save-file';
import { followJob } from '../follow-job';

export interface IssueFlags extends ReportFlags {
  out?: string[];
  since?: string;
  until?: string;
  incident?: string;
  again?: string;
}

interface Recounted {
  figure: string;
  issued: number;
  now: number;
}

interface Counted {
  report: string;
  differences?: Recounted[];
  revised?: Recounted[];
}

export async function issue(flags: IssueFlags): Promise<void> {
  const client = connect();
  const { out = [] } = flags;
  const input = { ...readPeriod(flags), incident: flags.incident, again: flags.again };
  // Before anything is issued, since that cannot be undone.
  const files = await Promise.all(out.map(async (file) => ({ file, format: await formatOf(file) })));
  const { startReport } = await client.request<{ startReport: { id: string } }>(
    'mutation ($input: ReportInput!) { startReport(input: $input) { id } }',
    { input },
  );
  const counted = (await followJob(client, startReport.id, 'Making the report')).result as Counted;
  const { differences, revised } = counted;
  const made = await fetchReport(
    client,
    counted.report,
    files.map(({ format }) => format),
  );
  for (const { file, format } of files) await saveFile(file, [await draw(made, format)]);

  const { id, title, checkpoint, summary, attention, highlights, mapping } = made;
  const result = { id, title, files: out, checkpoint, summary, attention, highlights, mapping };
  report(flags, { ...result, differences, revised }, () => [
    `${input.again === undefined && !made.draft ? 'Issued report' : 'Report'} ${id}: ${title}`,
    ...damageIn(made),
    '',
    ...summary,
    '',
    ...(attention.length > 0 ? ['What needs attention:', ...attention.map(({ text }) => `  - ${text}`)] : []),
    summarize(mapping),
    ...(input.again === undefined ? [] : describeRecount(counted)),
    out.length > 0 ? `Wrote ${out.join(', ')}.` : `To save it: docket report --again ${id} --out FILE`,
  ]);
  if (differences?.length || damageIn(made).length > 0) process.exitCode = EXIT.checkFailed;
}

export async function list(flags: ReportFlags): Promise<void> {
  const client = connect();
  const query = `query ($after: String) { page: reports(after: $after) { nodes { id title issuedAt issuedBy issuedByName } ${PAGE_INFO} } }`;
  const reports = await allPages(
    async (after) => (await client.request<{ page: Page<Report> }>(query, { after })).page,
  );
  report(flags, { reports }, () =>
    reports.length === 0
      ? ['No report has been issued.']
      : reports.map(
          ({ id, title, issuedAt, issuedBy, issuedByName }) =>
            `Report ${id}, by ${issuedByName ?? issuedBy} on ${showTime(issuedAt)}: ${title}`,
        ),
  );
}

/** Prints each page as it comes, unless the whole must be one JSON value. */
export async function figure(id: string, key: string, flags: ReportFlags): Promise<void> {
  const client = connect();
  const query = `query ($id: ID!, $key: String!, $after: String) {
    page: figureEvents(report: $id, figure: $key, first: 500, after: $after) { nodes { position time type actor data sentence reason } ${PAGE_INFO} }
  }`;
  const load = async (after: string | null): Promise<Page<Event>> =>
    (await client.request<{ page: Page<Event> }>(query, { id, key, after }, { timeoutMs: 0 })).page;
  if (flags.json) return report(flags, { events: await allPages(load) }, () => []);
  let total = 0;
  for await (const events of eachPage(load)) {
    total += events.length;
    if (events.length > 0) print(events.map(describeEvent));
  }
  print([`${count(total, 'event')} behind ${key}.`]);
}

function describeEvent({ position, time, sentence, reason }: Event): string {
  const words = reason ? ` “${oneLine(reason, 200)}”` : '';
  return `${String(position).padStart(7)}  ${showTime(time)}  ${oneLine(sentence, 400)}${words}`;
}

function describeRecount({ differences = [], revised = [] }: Counted): string[] {
  const describe = ({ figure, issued, now }: Recounted): string =>
    `  ${figure}: issued as ${issued}, now ${issued === now ? 'from other events' : now}`;
  const lines =
    differences.length > 0
      ? [
          'FAILED: counted again, it differs. The files hold the figures as issued.',
          ...differences.map(describe),
        ]
      : [
          `Counted again under its checkpoint, every ${revised.length > 0 ? 'comparable ' : ''}figure is the same.`,
        ];
  if (revised.length === 0) return lines;
  return [
    ...lines,
    'This release counts these in another way than the one that issued it:',
    ...revised.map(describe),
  ];
}

async function draw(report: Report, format: ReportFormat): Promise<Buffer> {
  const { bytes, missing } = await drawReport(report, format);
  const [first] = missing;
  if (first)
    warn(
      `No font has ${count(missing.length, 'character')}. The PDF shows each by its number, such as ${codeOf(first)}.`,
    );
  return bytes;
}

function formatOf(file: string): Promise<ReportFormat> {
  const format = extname(file).slice(1).toLowerCase();
  if (!isReportFormat(format))
    throw new UsageError(`${file}: the name must end in .html, .pdf, .csv or .json.`);
  return withFile(file, async () => {
    if ((await stat(file).catch(() => undefined))?.isFile() === false)
      throw new FileError('it is not a regular file');
    await access(dirname(file), constants.W_OK).catch((error: unknown) => Promise.reject(toFileError(error)));
    return format;
  });
}
