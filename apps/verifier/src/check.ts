import {
  EXCERPT_HINT,
  JudgmentAudit,
  parseEvidenceHeader,
  peekCheckpoint,
  ProofError,
  readPastedKey,
  readSavedCheckpoint,
  verifyEvidenceLines,
  type EvidenceLine,
  type JudgmentTally,
  type VerifiedEvidence,
  type VerifyOptions,
} from '@docket/proof';
import { decodePieces, decodeText, FileError, TextError } from '../../../libs/formats/src/decoding';
import { numberLines, type Line } from '../../../libs/formats/src/lines';
import { withSignatures } from './platform/crypto';

/** Small enough that the page answers to its user between two of them. */
const PIECE_BYTES = 256 * 1024;
const MAX_CHECKPOINT_BYTES = 1024 * 1024;

export interface Inputs {
  file?: Blob;
  key: string;
  since?: Blob;
  excerpt: boolean;
}

export interface Watcher {
  signal: AbortSignal;
  onProgress: (share: number, events: number) => void;
}

export interface Verified extends VerifiedEvidence {
  kind: 'verified';
  judgments: JudgmentTally;
  keyId: string;
  /** The file's checkpoint, as a signed note. */
  note: string;
  keptSize?: number;
  /** What the first and the last event give as their time. */
  times: string[];
}

export interface Failed {
  kind: 'failed';
  reason: string;
  /** It was checked as a whole ledger, but has proofs as an excerpt does. */
  seemsExcerpt: boolean;
}

/** Nothing was found out about the file. */
export class NotChecked extends Error {
  readonly kind = 'notChecked';

  constructor(
    readonly input: keyof Inputs,
    reason: string,
  ) {
    super(reason);
  }
}

export type Outcome = Verified | Failed | NotChecked;

/** What `docket verify` does without `--replay`. */
export async function check({ file, key, since, excerpt }: Inputs, watcher: Watcher): Promise<Outcome> {
  try {
    if (!file) throw new NotChecked('file', 'none is chosen');
    if (key.trim() === '') throw new NotChecked('key', 'none is given');
    if (excerpt && since)
      throw new NotChecked('since', 'it can be held only against a whole ledger, not an excerpt');
    const options = {
      key: await reading('key', () => readPastedKey(key)),
      since: since && (await reading('since', () => readKept(since))),
      excerpt,
    };
    return await reading('file', () => verify(file, options, watcher));
  } catch (error) {
    if (error instanceof NotChecked) return error;
    throw error;
  }
}

async function reading<T>(input: keyof Inputs, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw error instanceof ProofError || error instanceof FileError
      ? new NotChecked(input, error.message)
      : error;
  }
}

async function readKept(file: Blob): Promise<string> {
  if (file.size > MAX_CHECKPOINT_BYTES) throw new FileError('it is too large to be a checkpoint');
  return readSavedCheckpoint(decodeText(await bytesOf(file)));
}

async function verify(
  file: Blob,
  options: VerifyOptions,
  { signal, onProgress }: Watcher,
): Promise<Verified | Failed> {
  const audit = new JudgmentAudit();
  const opening: Line[] = [];
  const times: unknown[] = [];
  let events = 0;

  async function* pieces(): AsyncGenerator<Uint8Array> {
    for (let at = 0; at < file.size; at += PIECE_BYTES) {
      const bytes = await bytesOf(file.slice(at, at + PIECE_BYTES));
      signal.throwIfAborted();
      onProgress(at / file.size, events);
      yield bytes;
    }
  }

  async function* runs(): AsyncGenerator<Line[]> {
    for await (const lines of numberLines(decodePieces(pieces()))) {
      opening.push(...lines.slice(0, 2 - opening.length));
      yield lines;
    }
  }

  const onEntry = (entry: EvidenceLine): void | Promise<void> => {
    times[events++ === 0 ? 0 : 1] = entry.fields.time;
    return withSignatures(() => audit.add(entry));
  };

  try {
    const evidence = await verifyEvidenceLines(runs(), options, { onEntry, withSignatures });
    return {
      kind: 'verified',
      ...evidence,
      judgments: audit.tally,
      keyId: options.key.id.toString('hex'),
      note: parseEvidenceHeader(opening[0]?.text ?? ''),
      keptSize: options.since === undefined ? undefined : peekCheckpoint(options.since).size,
      times: times.filter((time) => typeof time === 'string'),
    };
  } catch (error) {
    if (!(error instanceof ProofError || error instanceof TextError)) throw error;
    // Quotes inside a line's strings are escaped, so this can only be its own field.
    const hasProof = opening[1]?.text.includes('"proof":') ?? false;
    return {
      kind: 'failed',
      reason: error.message.replace(EXCERPT_HINT, ''),
      seemsExcerpt: hasProof && !options.excerpt,
    };
  }
}

async function bytesOf(blob: Blob): Promise<Uint8Array> {
  try {
    return new Uint8Array(await blob.arrayBuffer());
  } catch {
    throw new FileError(
      'it cannot be read, and may have been changed or moved since you chose it; choose it again',
    );
  }
}
