import { readLines, TextError } from '@docket/formats';
import {
  ProofError,
  verifyEvidenceLines,
  type EvidenceHooks,
  type VerifiedEvidence,
  type VerifyOptions,
} from '@docket/proof';

export type OnEntry = EvidenceHooks['onEntry'];

/** Throws a `ProofError` that names the line at fault, where there is one. */
export async function verifyEvidenceFile(
  file: string | ReturnType<typeof readLines>,
  options: VerifyOptions,
  onEntry?: OnEntry,
): Promise<VerifiedEvidence> {
  try {
    return await verifyEvidenceLines(typeof file === 'string' ? readLines(file) : file, options, { onEntry });
  } catch (error) {
    throw error instanceof TextError ? new ProofError(error.message) : error;
  }
}
