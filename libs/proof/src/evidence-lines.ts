import { ProofError } from './encoding';
import {
  EvidenceVerifier,
  type EvidenceLine,
  type VerifiedEvidence,
  type VerifyOptions,
} from './evidence-verifier';

export interface EvidenceHooks {
  /** The next line waits for a promise that it gives. */
  onEntry?: (entry: EvidenceLine) => void | Promise<void>;
  /** Runs the step that checks the checkpoints' signatures, for a platform on which that means waiting. */
  withSignatures?: <T>(step: () => T) => T | Promise<T>;
}

/** Verifies a file's lines, which come in runs. Throws a `ProofError` that names the line at fault, where there is one. */
export async function verifyEvidenceLines(
  runs: AsyncIterable<{ number: number; text: string }[]>,
  options: VerifyOptions,
  { onEntry, withSignatures = (step) => step() }: EvidenceHooks = {},
): Promise<VerifiedEvidence> {
  let verifier: EvidenceVerifier | undefined;
  let lineNumber = 0;
  try {
    for await (const lines of runs) {
      for (const { number, text } of lines) {
        lineNumber = number;
        if (!verifier) {
          verifier = await withSignatures(() => new EvidenceVerifier(text, options));
          continue;
        }
        const entry = verifier.add(text);
        const pending = onEntry?.(entry);
        if (pending) await pending;
      }
    }
  } catch (error) {
    throw error instanceof ProofError ? new ProofError(`line ${lineNumber}: ${error.message}`) : error;
  }
  if (!verifier) throw new ProofError('it is empty');
  return verifier.finish();
}
