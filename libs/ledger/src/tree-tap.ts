import type { TreeWrite } from '@docket/kernel';

const MAX_WRITES = 50_000;
const MAX_BYTES = 64 * 1024 * 1024;
/** Whoever opened it may never come back. */
const OPEN_MS = 5 * 60_000;

/**
 * The writes to one tree as they are folded, committed or not. With it, work that began on the stored ledger can
 * catch up inside a write, where nothing may be awaited.
 */
export class TreeTap {
  private writes: TreeWrite[] = [];
  private bytes = 0;
  private readonly expiry = setTimeout(() => this.close(), OPEN_MS).unref();

  constructor(
    readonly tree: string,
    private readonly open: Set<TreeTap>,
    private readonly isOnHead: () => boolean,
  ) {
    open.add(this);
  }

  /** A revert ends it, since whoever follows the tree must then know what that one undid. */
  note(write: TreeWrite): void {
    if (write.writer.kind === 'REVERT') return this.close();
    this.writes.push(write);
    this.bytes += JSON.stringify(write.patch).length;
    if (this.writes.length > MAX_WRITES || this.bytes > MAX_BYTES) this.close();
  }

  /** Those since the last call. Undefined if it has missed any, or if the state has been loaded again. */
  take(): TreeWrite[] | undefined {
    if (!this.open.has(this) || !this.isOnHead()) return undefined;
    this.bytes = 0;
    return this.writes.splice(0);
  }

  close(): void {
    clearTimeout(this.expiry);
    this.open.delete(this);
    this.writes = [];
  }
}
