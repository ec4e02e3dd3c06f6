import { createHash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import {
  FILES,
  manifestSchema,
  PACKAGE_FORMAT,
  parseHashes,
  REPORT_FORMATS,
  TABLES,
  type Manifest,
} from '@docket/audit';
import type { LedgerEvent } from '@docket/events';
import { FileError, linesOf } from '@docket/formats';
import { peekCheckpoint, ProofError, type VerifiedEvidence, type VerifyOptions } from '@docket/proof';
import { verifyEvidenceFile, type OnEntry } from '../evidence-file';
import { count } from '../output';
import type { PackageFiles } from './package-files';
import { TableCheck } from './table-check';

const REQUIRED = [
  ...Object.values(FILES).filter((name) => name !== FILES.hashes),
  ...REPORT_FORMATS.map((format) => `report.${format}`),
  ...Object.values(TABLES).map(({ file }) => file),
];

export interface VerifiedPackage extends Pick<Manifest, 'start' | 'end' | 'seed' | 'sampleSize'> {
  /** By file. */
  rows: Record<string, number>;
  lastEventAt: string;
  /** Those that are no part of a package. */
  otherFiles: string[];
}

/** Checks the hashes, the evidence, and the tables against the evidence. Throws a `ProofError` that names the file at fault. */
export async function verifyPackage(
  files: PackageFiles,
  options: VerifyOptions,
  onEntry?: OnEntry,
): Promise<VerifiedEvidence & { package: VerifiedPackage }> {
  await checkHashes(files);
  const manifest = await readManifest(files);
  const checks = Object.values(TABLES).map(
    (table) => new TableCheck(table, manifest, files.read(table.file)),
  );
  // Kept until the evidence has passed, since a changed event would show in a table first.
  let problem: Error | undefined;
  const keep = (error: unknown): void => void (problem ??= error as Error);
  let lastEventAt = '';
  try {
    await Promise.all(checks.map((check) => check.begin().catch(keep)));
    const evidence = await verifyPackedEvidence(files, options, (line) => {
      void onEntry?.(line);
      const event = line.fields as unknown as LedgerEvent;
      lastEventAt = event.time;
      if (problem) return undefined;
      try {
        const comparing = checks.flatMap((check) => check.add(event)?.catch(keep) ?? []);
        return comparing.length > 0 ? Promise.all(comparing).then(() => undefined) : undefined;
      } catch {
        return keep(
          new ProofError(
            `the evidence is authentic, but this release cannot put event ${line.position} in a table`,
          ),
        );
      }
    });
    const { origin, size } = peekCheckpoint(manifest.checkpoint);
    if (origin !== evidence.origin || size !== evidence.size)
      throw new ProofError(`${FILES.evidence} is of another checkpoint than ${FILES.manifest} names`);
    if (problem) throw problem;
    for (const check of checks) await check.finish();

    const { start, end, seed, sampleSize } = manifest;
    const rows = Object.fromEntries(checks.map(({ table, rows }) => [table.file, rows]));
    const otherFiles = files.names.filter((name) => name !== FILES.hashes && !REQUIRED.includes(name));
    return { ...evidence, package: { start, end, seed, sampleSize, rows, lastEventAt, otherFiles } };
  } finally {
    await Promise.allSettled(checks.map((check) => check.close()));
  }
}

export async function verifyPackedEvidence(
  files: PackageFiles,
  options: VerifyOptions,
  onEntry?: OnEntry,
): Promise<VerifiedEvidence> {
  try {
    return await verifyEvidenceFile(linesOf(files.read(FILES.evidence)), options, onEntry);
  } catch (error) {
    throw error instanceof ProofError ? new ProofError(`${FILES.evidence}: ${error.message}`) : error;
  }
}

export function describePackage({
  start,
  end,
  seed,
  rows,
  lastEventAt,
  otherFiles,
}: VerifiedPackage): string[] {
  const [population = 0, drawn = 0] = [rows[TABLES.decisions.file], rows[TABLES.sample.file]];
  return [
    'The tables were worked out again from these events. No row is missing, added or changed.',
    `  Period: from ${start} until ${end}. The last event is of ${lastEventAt}.`,
    `  Sample: ${drawn.toLocaleString('en-US')} of ${count(population, 'decision')}, by the seed ${JSON.stringify(seed)}.`,
    'Compare that period and that seed with those that you asked for.',
    `Not proved: the names and sentences in the tables' last columns, the report, the criteria and the pages. They match ${FILES.hashes}, which is not signed.`,
    'Nor is it proved that the ledger ended there. A checkpoint of your own, given as --since, shows what it had to hold.',
    ...(otherFiles.length > 0 ? [`No part of the package, and not checked: ${otherFiles.join(', ')}.`] : []),
  ];
}

async function checkHashes(files: PackageFiles): Promise<void> {
  if (!files.names.includes(FILES.hashes))
    throw new ProofError(`${FILES.hashes} is missing, so the package is not whole`);
  const hashes = parseHashes(await textOf(files, FILES.hashes));
  if (!hashes) throw new ProofError(`${FILES.hashes} is not a list of hashes`);
  for (const name of new Set([...REQUIRED, ...hashes.keys()])) {
    if (!files.names.includes(name)) throw new ProofError(`${name} is missing`);
    const hash = createHash('sha256');
    for await (const bytes of files.read(name)) hash.update(bytes);
    if (hash.digest('hex') !== hashes.get(name))
      throw new ProofError(
        `${name} does not match ${FILES.hashes}${name.endsWith('.csv') ? '. If a spreadsheet has saved it, check the archive instead' : ''}`,
      );
  }
}

async function readManifest(files: PackageFiles): Promise<Manifest> {
  const text = await textOf(files, FILES.manifest);
  let value: { format?: unknown } | null;
  try {
    value = JSON.parse(text) as typeof value;
  } catch {
    throw new ProofError(`${FILES.manifest} is not JSON`);
  }
  if (typeof value?.format === 'string' && value.format !== PACKAGE_FORMAT)
    throw new FileError(
      `its format is ${JSON.stringify(value.format)}, and this release checks ${PACKAGE_FORMAT}. Use the release that made it, or check its ${FILES.evidence} alone`,
    );
  const { data } = manifestSchema.safeParse(value);
  if (!data) throw new ProofError(`${FILES.manifest} does not describe a package`);
  return data;
}

async function textOf(files: PackageFiles, name: string): Promise<string> {
  return (await buffer(files.read(name))).toString();
}
