import { hash } from 'node:crypto';
import { verifierPage } from '@docket/documents';
import { report, type ReportFlags } from '../output';
import { saveFile } from '../save-file';

export interface VerifierFlags extends ReportFlags {
  out: string;
}

export async function writeVerifier(flags: VerifierFlags): Promise<void> {
  const page = await verifierPage();
  await saveFile(flags.out, [page]);
  const sha256 = hash('sha256', page);
  report(flags, { file: flags.out, sha256 }, () => [
    `Wrote ${flags.out}. Open it in a browser to check an evidence file, with no server or network.`,
    `Its SHA-256 is ${sha256}.`,
  ]);
}
