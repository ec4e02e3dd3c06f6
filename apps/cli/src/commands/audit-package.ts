import { access, constants, lstat, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { gapsInWords } from '@docket/audit';
import type { ClauseMapping } from '@docket/client';
import { FileError, toFileError } from '@docket/formats';
import { parseVerifierKey, ProofError } from '@docket/proof';
import { verifyPackage } from '../audit-package/package-check';
import { openPackage } from '../audit-package/package-files';
import { connect } from '../connect';
import { EXIT, UsageError } from '../failure';
import { withFile } from '../files';
import { followJob } from '../follow-job';
import { count, report, warn, type ReportFlags } from '../output';
import { writePartial } from '../save-file';
import { readPeriod } from '../times';
import { shellWord } from './export';

export interface AuditPackageFlags extends ReportFlags {
  since?: string;
  until?: string;
  seed?: string;
  sample?: string;
  out: string;
  force?: boolean;
}

interface Made {
  report: string;
  verifierKey: string;
  sha256: string;
  seed: string;
  rows: Record<string, number> & { decisions: number; sample: number };
  notes: string[];
  criteria: Pick<ClauseMapping, 'framework' | 'clause' | 'status'>[];
}

const SLOW_TO_CHECK_BYTES = 4 * 1024 * 1024;
const START = 'mutation ($input: AuditPackageInput!) { startAuditPackage(input: $input) { id } }';

/** The archive takes its name only once it is whole and verifies. */
export async function makeAuditPackage(flags: AuditPackageFlags): Promise<void> {
  const { out: file, seed, sample } = flags;
  if (sample !== undefined && !/^\d{1,9}$/.test(sample))
    throw new UsageError('--sample takes a whole number of decisions, such as 25.');
  const input = { ...readPeriod(flags), seed, sampleSize: sample && Number(sample) };
  const client = connect();
  // Before the report is issued, since that cannot be undone.
  await checkPlace(flags);
  const { startAuditPackage } = await client.request<{ startAuditPackage: { id: string } }>(START, { input });
  const job = await followJob(client, startAuditPackage.id, 'Making the package');
  const made = job.result as Made;

  if ((job.file?.bytes ?? 0) > SLOW_TO_CHECK_BYTES) warn('Downloading the package, and checking it.');
  const partial = `${file}.${process.pid}.partial`;
  const stream = await client.download(job.file?.path ?? '');
  try {
    await writePartial(stream, partial, file);
    const reason = await whyNotVerified(partial, made.verifierKey);
    if (reason === undefined) await checkPlace(flags);
    // Evidence of damage is evidence too.
    const kept = reason === undefined ? file : `${file}.unverified`;
    await rename(partial, kept);
    report(flags, { ok: reason === undefined, file: kept, reason, ...made }, () =>
      reason === undefined
        ? describe(file, made)
        : [`FAILED: what the server sent does not verify: ${reason}. It is kept as ${kept}.`],
    );
    if (reason !== undefined) process.exitCode = EXIT.checkFailed;
  } finally {
    stream.destroy();
    await rm(partial, { force: true }).catch(() => undefined);
  }
}

function checkPlace({ out: file, force }: AuditPackageFlags): Promise<void> {
  return withFile(file, async () => {
    const found = await lstat(file).catch(() => undefined);
    if (found?.isDirectory()) throw new FileError('it is a folder. Give --out the name of a file in it');
    if (!/\.zip$/i.test(file)) throw new FileError('the name must end in .zip');
    if (found && !force)
      throw new FileError('it exists. Give --out another name, or add --force to replace it');
    await access(dirname(file), constants.W_OK).catch((error: unknown) => Promise.reject(toFileError(error)));
  });
}

async function whyNotVerified(path: string, verifierKey: string): Promise<string | undefined> {
  try {
    const files = await openPackage(path);
    if (!files) return 'it is no archive';
    await verifyPackage(files, { key: parseVerifierKey(verifierKey) }).finally(() => files.close());
    return undefined;
  } catch (error) {
    if (error instanceof ProofError || error instanceof FileError) return error.message;
    throw error;
  }
}

function describe(file: string, { report, verifierKey, sha256, rows, notes, criteria }: Made): string[] {
  return [
    `Wrote ${file}, with report ${report} and a sample of ${rows.sample.toLocaleString('en-US')} from ${count(rows.decisions, 'decision')}. Open README.html in it first.`,
    ...notes,
    gapsInWords(criteria),
    'It holds the whole ledger, with all that people and agents wrote. An erasure cannot reach this file.',
    `Its SHA-256 is ${sha256}.`,
    'Give the auditor the key by another route than the file. To check it anywhere, with no server:',
    `  docket verify ${shellWord(file)} --key ${verifierKey}`,
  ];
}
