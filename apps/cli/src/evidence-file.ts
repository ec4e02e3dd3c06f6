import { readLines, TextError } from '@docket/formats';
import {
  ProofError,
  verifyEvidenceLines,
  type EvidenceLine,
  type VerifiedEvidence,
  type VerifyOptions,
} from '@docket/proof';

/** Throws a `ProofError` that names the line at fault, where there is one. */
export async function verifyEvidenceFile(
  path: string,
  options: VerifyOptions,
  onEntry?: (entry: EvidenceLine) => void,
): Promise<VerifiedEvidence> {
  try {
    return await verifyEvidenceLines(readLines(path), options, { onEntry });
  } catch (error) {
    throw error instanceof TextError ? new ProofError(error.message) : error;
  }
}
