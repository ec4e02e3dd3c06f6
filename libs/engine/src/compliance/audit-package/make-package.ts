import { createHash } from 'node:crypto';
import {
  criteriaCsv,
  FILES,
  formatHashes,
  overviewPage,
  PACKAGE_FORMAT,
  REPORT_FORMATS,
  TABLES,
  verifyingPage,
  type Manifest,
  type Overview,
} from '@docket/audit';
import type { Report } from '@docket/contract';
import { damageIn, drawReport, showTime, verifierPage, type ReportFormat } from '@docket/documents';
import { Refusal } from '@docket/events';
import { formatEvidenceEntry, formatEvidenceHeader, peekCheckpoint } from '@docket/proof';
import type { RunningJob } from '../../core/jobs/running-job';
import { minuteOf } from '../../core/sentences/words';
import type { Caller } from '../../core/workspaces/caller';
import type { MadeReport } from '../reports/made-reports';
import type { ReportDrawer } from '../reports/report-drawer';
import { inFull, reportView } from '../reports/report-view';
import { issueReport, resultFor, type PlannedReport } from '../reports/start-report';
import { mapCriteria } from './criteria';
import { TABLE_NAMES, TableWriter } from './table-writer';
import { zip, type Chunks, type ZipEntry } from './zip';

/** Shares of the work for each event, beside 1 for each table. Drawing the report takes as long in any ledger. */
const WORK = { report: 8, evidence: 16 };
const DRAWING_WORK = 180_000;

export interface PackageRequest {
  planned: PlannedReport;
  seed?: string;
  sampleSize: number;
}

/** Issues the report, and saves the archive as the job's file. `caller.size` is that of the report's checkpoint. */
export async function makePackage(
  caller: Caller,
  request: PackageRequest,
  job: RunningJob,
  drawer: ReportDrawer,
): Promise<object> {
  const { workspace, size } = caller;
  const total = size * (WORK.report + WORK.evidence + TABLE_NAMES.length) + DRAWING_WORK;
  const pace = (work: number): Promise<void> => {
    job.progress(job.done + work, total);
    return job.pace();
  };
  const made = await issueReport(caller, request.planned, job, (done) =>
    job.progress(done * WORK.report, total),
  );
  const { since, until, asOf, checkpoint, verifierKey } = made.data;
  const manifest = manifestOf(workspace.name, made, request);
  const report = await inFull(reportView(caller, made, true));
  const tables = new TableWriter(caller, { ...manifest, asOf }, pace);

  async function* evidence(): AsyncGenerator<string> {
    yield formatEvidenceHeader(checkpoint);
    for await (const page of workspace.ledger.history.scan(0, size)) {
      // The checkpoint would not cover the event that accounts for the new content.
      if (page.some(({ erasure }) => erasure && erasure.position >= size))
        throw new Refusal('CONFLICT', 'An erasure took effect while the package was made. Start it again.');
      for (const stored of page) tables.see(stored);
      yield page.map(formatEvidenceEntry).join('');
      await pace(page.length * WORK.evidence);
    }
  }
  async function* drawn(format: ReportFormat): AsyncGenerator<Buffer> {
    // Only a PDF is worth the memory of a thread.
    if (format === 'pdf') yield await drawer.draw(workspace.name, () => Promise.resolve(report), format);
    else yield (await drawReport(report, format)).bytes;
    await pace(DRAWING_WORK / REPORT_FORMATS.length);
  }
  const overview = (): Overview => overviewOf(manifest, report, made, tables.rows);
  const verifier = await verifierPage();
  const hashes = new Map<string, string>();
  const files: ZipEntry[] = [
    // First, since a PDF takes the most memory, and the rest has not yet left any garbage.
    ...REPORT_FORMATS.map((format): ZipEntry => [`report.${format}`, () => drawn(format)]),
    [FILES.evidence, evidence],
    ...TABLE_NAMES.map((name): ZipEntry => [TABLES[name].file, () => tables.write(name)]),
    [FILES.verifier, () => [verifier]],
    [FILES.criteria, () => [criteriaCsv(overview().criteria)]],
    [FILES.verifying, () => [verifyingPage(manifest)]],
    [FILES.overview, () => [overviewPage(overview())]],
    [FILES.manifest, () => [`${JSON.stringify(manifest, null, 2)}\n`]],
  ];
  const entries: ZipEntry[] = [
    ...files.map(([name, chunks]): ZipEntry => [
      name,
      () => hashed(chunks(), (hash) => hashes.set(name, hash)),
    ]),
    [FILES.hashes, () => [formatHashes(hashes)]],
  ];

  let sha256 = '';
  await job.saveFile(
    {
      name: `${workspace.name}-audit-package-${made.id}.zip`,
      mediaType: 'application/zip',
      about: { what: 'AUDIT_PACKAGE', size, filter: { since, until, seed: request.seed } },
    },
    hashed(zip(entries, new Date(workspace.ledger.calendar.dateOf(asOf))), (hash) => (sha256 = hash)),
  );
  const { notes, rows, criteria } = overview();
  return {
    ...resultFor(made),
    ...{ verifierKey, sha256, seed: manifest.seed, rows, notes },
    criteria: criteria.map(({ framework, clause, status }) => ({ framework, clause, status })),
  };
}

function manifestOf(
  workspace: string,
  { id, data }: MadeReport,
  { seed, sampleSize }: PackageRequest,
): Manifest {
  const [start, last] = data.span;
  return {
    ...{ format: PACKAGE_FORMAT, workspace, report: id, checkpoint: data.checkpoint },
    ...{ start, end: new Date(Date.parse(last) + 1).toISOString() },
    seed: seed ?? peekCheckpoint(data.checkpoint).root.toString('hex'),
    ...{ isSeedChosen: seed !== undefined, sampleSize },
  };
}

function overviewOf(
  manifest: Manifest,
  report: Report,
  { data }: MadeReport,
  rows: Overview['rows'],
): Overview {
  const { since, until, asOf, size } = data;
  const notes = [
    ...damageIn(report),
    since !== undefined &&
      since < manifest.start &&
      `The ledger has nothing from before ${minuteOf(manifest.start)}, so the package begins there.`,
    until !== undefined &&
      until > asOf &&
      `The period has not ended, so the package covers it only up to ${minuteOf(asOf)}.`,
    rows.decisions === 0 && 'No decision was made in the period, so the population and the sample are empty.',
    rows.decisions > 0 && rows.decisions === rows.sample && 'The sample is the whole population.',
    rows.decisions > rows.sample &&
      !manifest.isSeedChosen &&
      "No seed was given, so the checkpoint's root is the seed. An auditor should choose their own.",
  ];
  const maker = report.issuedByName ?? report.issuedBy;
  return {
    manifest,
    title: report.title,
    origin: `Made ${showTime(report.issuedAt)} by ${maker}. All of it is of one checkpoint, of ${size.toLocaleString('en-US')} events.`,
    notes: notes.filter((note) => note !== false),
    rows,
    criteria: mapCriteria(report, rows),
  };
}

async function* hashed(chunks: Chunks, onHash: (hash: string) => unknown): AsyncGenerator<Buffer> {
  const hash = createHash('sha256');
  for await (const chunk of chunks) {
    const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
    hash.update(bytes);
    yield bytes;
  }
  onHash(hash.digest('hex'));
}
