import type { JsonObject } from '@docket/json';
import { openCheckpoint, type Checkpoint } from './checkpoint';
import { ContentAudit } from './content-audit';
import { ProofError } from './encoding';
import { parseEvidenceEntry, parseEvidenceHeader, parseObject, type EvidenceEntry } from './evidence';
import { hashLeaf, MerkleFrontier } from './merkle';
import { verifyInclusion } from './merkle-proofs';
import type { VerifierKey } from './note';

export const EXCERPT_HINT = ' (an excerpt needs --excerpt)';

export interface VerifyOptions {
  key: VerifierKey;
  /** Accept a file that holds only some leaves, each with its inclusion proof. */
  excerpt?: boolean;
  /** An earlier checkpoint, as a signed note, that a full file must extend. */
  since?: string;
}

export interface VerifiedEvidence {
  origin: string;
  /** The size of the ledger under the checkpoint. */
  size: number;
  events: number;
  erased: number;
  /** Whether the file holds every leaf, and so also proves what is absent. */
  complete: boolean;
}

/** A line, with its leaf parsed and hashed. */
export interface EvidenceLine extends EvidenceEntry {
  position: number;
  fields: JsonObject;
  leafHash: Buffer;
  /** The hash of what it carries (null for nothing), where that is not what its leaf commits to. */
  alteredHash?: string | null;
}

/** Verifies an evidence file a line at a time. Nothing is proved until `finish` returns. */
export class EvidenceVerifier {
  private readonly checkpoint: Checkpoint;
  private readonly since: Checkpoint | undefined;
  private readonly tree = new MerkleFrontier();
  private readonly contents = new ContentAudit();
  /** The positions seen since the first gap. */
  private readonly afterGap = new Set<number>();
  private lastPosition = -1;
  private unproved: number | undefined;

  constructor(
    header: string,
    private readonly options: VerifyOptions,
  ) {
    const note = parseEvidenceHeader(header);
    this.checkpoint = open(note, options.key, 'the checkpoint');
    this.since =
      options.since === undefined ? undefined : open(options.since, options.key, 'the kept checkpoint');
    this.compareWithKept();
  }

  add(line: string): EvidenceLine {
    const entry = parseEvidenceEntry(line);
    const leaf = parseObject(entry.leaf, 'the leaf');
    if (leaf.v !== 1) throw new ProofError('its leaf has a version that this verifier does not know');
    const position = this.nextPosition(leaf.position);
    const leafHash = hashLeaf(entry.leaf);

    if (!entry.proof) this.unproved ??= position;
    else if (!verifyInclusion(this.checkpoint, position, leafHash, entry.proof)) {
      throw new ProofError('its inclusion proof does not lead to the checkpoint');
    }
    if (position === this.tree.size) {
      this.tree.append(leafHash);
      this.compareWithKept();
    } else {
      this.afterGap.add(position);
    }
    const alteredHash = this.contents.add(position, leaf, entry);
    return { ...entry, position, fields: leaf, leafHash, alteredHash };
  }

  finish(): VerifiedEvidence {
    const { origin, size, root } = this.checkpoint;
    const complete = this.tree.size === size;
    if (complete && !this.tree.root().equals(root)) {
      throw new ProofError("the leaves do not hash to the checkpoint's root: at least one was changed");
    }
    if (!complete) this.checkExcerpt();
    if (this.since && this.since.size > this.tree.size) {
      throw new ProofError(
        `it has ${this.tree.size} events, fewer than the kept checkpoint's ${this.since.size}`,
      );
    }
    const erased = this.contents.finish(
      (position) => position < this.tree.size || this.afterGap.has(position),
    );
    return { origin, size, events: this.tree.size + this.afterGap.size, erased, complete };
  }

  private nextPosition(position: unknown): number {
    const expected = this.lastPosition + 1;
    if (typeof position !== 'number' || !Number.isInteger(position)) {
      throw new ProofError('its leaf has no position');
    }
    if (position < expected || (position > expected && !this.options.excerpt)) {
      const hint = position > expected ? EXCERPT_HINT : '';
      throw new ProofError(`position ${position} stands where ${expected} should${hint}`);
    }
    if (position >= this.checkpoint.size)
      throw new ProofError(`position ${position} is beyond the checkpoint`);
    return (this.lastPosition = position);
  }

  private checkExcerpt(): void {
    if (!this.options.excerpt) {
      throw new ProofError(
        `it ends after ${this.tree.size} of the checkpoint's ${this.checkpoint.size} events`,
      );
    }
    if (this.lastPosition === -1) throw new ProofError('it holds no events');
    if (this.unproved !== undefined) throw new ProofError(`position ${this.unproved} has no inclusion proof`);
  }

  private compareWithKept(): void {
    if (this.since?.size === this.tree.size && !this.tree.root().equals(this.since.root)) {
      throw new ProofError(`the first ${this.since.size} events are not those of the kept checkpoint`);
    }
  }
}

function open(note: string, key: VerifierKey, what: string): Checkpoint {
  try {
    return openCheckpoint(note, key);
  } catch (error) {
    throw error instanceof ProofError ? new ProofError(`${what} fails: ${error.message}`) : error;
  }
}
