import { isJsonObject, type JsonObject } from '@docket/json';
import { ProofError } from './encoding';
import type { EvidenceLine } from './evidence-verifier';
import { isSignedBy, judgmentText } from './judgment-signature';
import { HASH_BYTES } from './merkle';

const CHUNK_HASHES = 256;

export interface JudgmentTally {
  /** Signed by the monitor's key, over the hash of the proposal's leaf. */
  signed: number;
  /** By monitors that have no key. */
  unsigned: number;
  /** The file lacks the proposal or the monitor's key. */
  unchecked: number;
}

/** Checks monitors' signatures against the keys and proposals in the same file. */
export class JudgmentAudit {
  readonly tally: JudgmentTally = { signed: 0, unsigned: 0, unchecked: 0 };
  private readonly keys = new Map<unknown, string>();
  private readonly proposals = new LeafHashes();
  private lines = 0;

  /** A line on which it throws has changed nothing, and may be added again. */
  add(line: EvidenceLine): void {
    this.note(line, line.position === this.lines);
    this.lines++;
  }

  private note(
    { position, leafHash, fields: { type, actor, data } }: EvidenceLine,
    isAllShown: boolean,
  ): void {
    if (!isJsonObject(data)) return;
    if (type === 'ProposalSubmitted') this.proposals.add(position, leafHash);
    // Decided at once, so it was put to no monitor. Most proposals are, which keeps the memory flat.
    if (type === 'ProposalDecided' && isAllShown && data.proposal === position - 1)
      this.proposals.dropIfLast(position - 1);
    if (type === 'JudgmentGiven') this.tally[this.check(this.keys.get(actor), data, isAllShown)]++;
    if (
      (type === 'PrincipalRegistered' || type === 'PrincipalUpdated') &&
      typeof data.publicKey === 'string'
    ) {
      this.keys.set(data.principal, data.publicKey);
    }
  }

  private check(key: string | undefined, data: JsonObject, isAllShown: boolean): keyof JudgmentTally {
    const { proposal, leafHash, verdict, signature } = data;
    if (key === undefined && signature === undefined && leafHash === undefined) return 'unsigned';
    const actual = typeof proposal === 'number' ? this.proposals.find(proposal) : undefined;
    const isShown = actual !== undefined;
    if (isShown ? actual !== leafHash : isAllShown) {
      throw new ProofError("the judgment's leafHash is not that of the proposal that it names");
    }
    if (key === undefined) return signature === undefined ? 'unsigned' : 'unchecked';
    const isSigned =
      typeof signature === 'string' &&
      typeof leafHash === 'string' &&
      typeof verdict === 'string' &&
      isSignedBy(key, judgmentText(leafHash, verdict), signature);
    if (!isSigned) throw new ProofError("the judgment is not signed by its monitor's key");
    return isShown ? 'signed' : 'unchecked';
  }
}

/** Added in order of position, and packed: a million take 40 MB. */
class LeafHashes {
  private readonly positions: number[] = [];
  private readonly chunks: Buffer[] = [];

  add(position: number, hash: Buffer): void {
    hash.copy(this.slotOf(this.positions.push(position) - 1));
  }

  dropIfLast(position: number): void {
    if (this.positions.at(-1) === position) this.positions.pop();
  }

  /** In hex. */
  find(position: number): string | undefined {
    let [low, high] = [0, this.positions.length];
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if ((this.positions[middle] as number) < position) low = middle + 1;
      else high = middle;
    }
    return this.positions[low] === position ? this.slotOf(low).toString('hex') : undefined;
  }

  private slotOf(index: number): Buffer {
    const chunk = (this.chunks[Math.floor(index / CHUNK_HASHES)] ??= Buffer.alloc(CHUNK_HASHES * HASH_BYTES));
    const start = (index % CHUNK_HASHES) * HASH_BYTES;
    return chunk.subarray(start, start + HASH_BYTES);
  }
}
