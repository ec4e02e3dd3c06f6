import { rename, rm } from 'node:fs/promises';
import { parseVerifierKey, ProofError } from '@docket/proof';
import { connect } from '../connect';
import { verifyEvidenceFile } from '../evidence-file';
import { EXIT } from '../failure';
import { count, report, type ReportFlags } from '../output';
import { writePartial } from '../save-file';

export interface ExportFlags extends ReportFlags {
  out: string;
  incident?: string;
  proposal?: string;
  positions?: string;
}

/** The file takes its name only once it is whole and verifies, so an earlier export is never spoiled. */
export async function exportEvidence(flags: ExportFlags): Promise<void> {
  const { out: file, incident, proposal, positions } = flags;
  const excerpt = (incident ?? proposal ?? positions) !== undefined;
  const partial = `${file}.${process.pid}.partial`;
  const { stream, verifierKey } = await connect().evidence({ incident, proposal, positions });
  try {
    await writePartial(stream, partial, file);
    const key = parseVerifierKey(verifierKey);
    const { size, events, origin } = await verifyEvidenceFile(partial, { key, excerpt });
    await rename(partial, file);
    report(flags, { ok: true, file, events, size, excerpt, origin, verifierKey }, () => [
      `Wrote ${excerpt ? `${events.toLocaleString('en-US')} of ` : ''}${count(size, 'event')} to ${file}. To check it anywhere, with no server:`,
      `  docket verify ${shellWord(file)} ${excerpt ? '--excerpt ' : ''}--key ${verifierKey}`,
    ]);
  } catch (error) {
    if (!(error instanceof ProofError)) throw error;
    // Evidence of damage is evidence too.
    const kept = `${file}.unverified`;
    await rename(partial, kept);
    report(flags, { ok: false, file: kept, reason: error.message }, () => [
      `FAILED: what the server sent does not verify: ${error.message}. It is kept as ${kept}.`,
    ]);
    process.exitCode = EXIT.checkFailed;
  } finally {
    stream.destroy();
    await rm(partial, { force: true }).catch(() => undefined);
  }
}

/** So that the command can be pasted, whatever the file is called. */
export function shellWord(file: string): string {
  const path = file.startsWith('-') ? `./${file}` : file;
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}
