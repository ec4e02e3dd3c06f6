import { sealedBucketFrom } from '@docket/kernel';
import { extentOf, type Checkpointer, type Extent } from './checkpointer';
import { Fold } from './fold';
import { foldUpTo, foreignKeyFault, recover, type Fault } from './recovery';
import type { Signer } from './signer';
import type { Snapshots } from './snapshots';
import type { LedgerReader, Tip } from './store';

/** This server's fold of the whole ledger. Only the sequencer's loop may call its methods. */
export class Head {
  fold = new Fold();
  /** How many events are known to be on disk. The fold runs ahead of this by up to two commits. */
  committedSize = 0;
  /** Whether the fold must be loaded again before it is used. */
  isDiscarded = true;
  private currentFault: Fault | undefined;
  private permanentFault: Fault | undefined;
  private disputed: { origin: string; fault: Fault } | undefined;
  private faultTip: Tip | undefined;

  constructor(
    private readonly snapshots: Snapshots,
    private readonly checkpointer: Checkpointer,
    private readonly signer: Signer,
    private readonly onChange: () => void,
  ) {}

  get fault(): Fault | undefined {
    const isDisputed = this.disputed?.origin === this.fold.state.origin;
    return this.permanentFault ?? this.currentFault ?? (isDisputed ? this.disputed?.fault : undefined);
  }

  /** Catches up with whatever other servers have appended. */
  async sync(reader: LedgerReader): Promise<void> {
    if (this.isDiscarded) return this.reload(reader);
    const tip = await reader.tip();
    if (this.currentFault) {
      // Another server may have accepted the restore. No other fault is mended by appending.
      const hasMoved = tip.size !== this.faultTip?.size || tip.lastLeaf !== this.faultTip.lastLeaf;
      if (hasMoved && this.currentFault.abandonable !== undefined) await this.reload(reader);
    } else if (!(await this.isPrefixOf(tip, reader))) {
      await this.reload(reader);
    } else if (tip.size > this.fold.size) {
      await this.catchUp(tip, reader);
    }
  }

  /** The fold holds events that may not have been committed. */
  discard(): void {
    this.isDiscarded = true;
  }

  /** Read-only until a restart, for damage that a reload from a snapshot would not see. */
  condemn(reason: string): void {
    this.permanentFault ??= { reason };
    this.onChange();
  }

  /** Read-only for as long as the ledger keeps this origin. With no fault, it withdraws the dispute. */
  dispute(origin: string, fault?: Fault): void {
    this.disputed = fault && { origin, fault };
    if (!this.isDiscarded) this.settle(this.currentFault);
  }

  markCommitted(extent: Extent): void {
    this.settle(undefined, extent);
  }

  private async isPrefixOf(tip: Tip, reader: LedgerReader): Promise<boolean> {
    const { size, lastLeaf } = this.fold;
    if (tip.size <= size) return tip.size === size && tip.lastLeaf === lastLeaf;
    return size === 0 || (await reader.readAt([size - 1]))[0]?.leaf === lastLeaf;
  }

  private async catchUp(tip: Tip, reader: LedgerReader): Promise<void> {
    const { origin, lastErasure } = this.fold.state;
    // If the connection breaks midway, the fold may stop between an input and its conclusions.
    this.isDiscarded = true;
    const fault = await foldUpTo(this.fold, reader, tip.size);
    if ((fault || this.fold.state.lastErasure !== lastErasure) && (await this.isOutdated(this.fold))) {
      // The leaves are as they were, and anchoring them lets the reload start from the eraser's last snapshot.
      if (!fault && !this.fault && origin === this.fold.state.origin)
        this.checkpointer.advance(extentOf(this.fold));
      return this.reload(reader);
    }
    this.isDiscarded = false;
    this.settle(
      fault ?? (origin === this.fold.state.origin ? undefined : foreignKeyFault(this.fold, this.signer)),
    );
  }

  private async reload(reader: LedgerReader): Promise<void> {
    this.isDiscarded = true;
    this.fold.dropBulk();
    const anchors = await this.checkpointer.anchors(reader);
    this.faultTip = await reader.tip();
    const { fold, fault } = await recover(reader, this.snapshots, this.signer, anchors);
    if (await this.isOutdated(fold)) return this.reload(reader);
    if (fault) await this.checkpointer.keepOutside();
    // A bucket is salted for its workspace and its budget already.
    fold.state.sealBucket = (bucket): number =>
      sealedBucketFrom(this.signer.mac('request', JSON.stringify(['bucket', bucket])).toString('hex'));
    this.fold = fold;
    this.isDiscarded = false;
    this.settle(fault);
  }

  private async isOutdated({ erasure }: Fold): Promise<boolean> {
    return erasure !== (await this.snapshots.latestErasure());
  }

  private settle(fault: Fault | undefined, extent: Extent = extentOf(this.fold)): void {
    this.currentFault = fault;
    this.committedSize = extent.tree.size;
    if (!this.fault) this.checkpointer.advance(extent);
    this.onChange();
  }
}
