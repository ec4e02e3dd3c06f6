import { readLines, TextError } from '@docket/formats';
import {
  EvidenceVerifier,
  ProofError,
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
  let verifier: EvidenceVerifier | undefined;
  let lineNumber = 0;
  try {
    for await (const lines of readLines(path)) {
      for (const { number, text } of lines) {
        lineNumber = number;
        if (!verifier) {
          verifier = new EvidenceVerifier(text, options);
          continue;
        }
        const entry = verifier.add(text);
        onEntry?.(entry);
      }
    }
  } catch (error) {
    if (error instanceof TextError) throw new ProofError(error.message);
    throw error instanceof ProofError ? new ProofError(`line ${lineNumber}: ${error.message}`) : error;
  }
  if (!verifier) throw new ProofError('it is empty');
  return verifier.finish();
}
