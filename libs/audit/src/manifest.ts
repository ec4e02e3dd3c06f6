// The files of a package, and the two that say what it is and what it holds.
import { time } from '@docket/events';
import { z } from 'zod';
import { MAX_SAMPLE_SIZE } from './tables/sample';

/** Raise it whenever the same ledger could give other facts in a table, since a verifier works them out again. */
export const PACKAGE_FORMAT = 'docket-audit-package/1';

export const FILES = {
  overview: 'README.html',
  verifying: 'how-to-verify.html',
  criteria: 'criteria.csv',
  evidence: 'evidence.jsonl',
  verifier: 'verify.html',
  manifest: 'manifest.json',
  hashes: 'SHA256SUMS',
} as const;

export const REPORT_FORMATS = ['pdf', 'html', 'json'] as const;

export const manifestSchema = z.object({
  format: z.string(),
  workspace: z.string(),
  report: z.string(),
  /** The signed note, as in the evidence. */
  checkpoint: z.string(),
  start: time,
  end: time,
  seed: z.string(),
  /** False if the checkpoint's root stands in for a seed. */
  isSeedChosen: z.boolean(),
  sampleSize: z.int().min(1).max(MAX_SAMPLE_SIZE),
});

export type Manifest = z.infer<typeof manifestSchema>;

/** As `sha256sum` writes it. */
export function formatHashes(hashes: ReadonlyMap<string, string>): string {
  return [...hashes].map(([file, hash]) => `${hash}  ${file}\n`).join('');
}

/** By file. Undefined if any line is of another form. */
export function parseHashes(text: string): Map<string, string> | undefined {
  const hashes = new Map<string, string>();
  for (const line of text.split(/\r?\n/).filter(Boolean)) {
    const [, hash, file] = /^([0-9a-f]{64}) [ *]((?:[\w-]+\/)?\w[\w.-]*)$/.exec(line) ?? [];
    if (hash === undefined || file === undefined || hashes.has(file)) return undefined;
    hashes.set(file, hash);
  }
  return hashes;
}
