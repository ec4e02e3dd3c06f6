import { Refusal } from '@docket/events';
import type { Limits } from '../config/limits';
import { FairShares } from './fair-shares';
import { LargeHoldings } from './large-holdings';

/** Whose share something counts toward. */
export interface Owner {
  workspace: string;
  key: string;
}

/** Everyone without a key that this server knows. No workspace has this name. */
export const NO_KEY: Owner = { workspace: '', key: '' };

/** The parts of `queuedBytes`. Each is kept apart, so that large answers cannot crowd out a small call. */
const PARTS = { large: 1 / 2, small: 3 / 8, noKey: 1 / 40, spare: 1 / 10 };
/** A holding over this is large, and so is one for which its owner's small share has no room. */
const SMALL_BYTES = 256 * 1024;
/** A request that was let in can always load this little, so that it is not refused halfway. */
const TRIFLE = { bytes: 4 * 1024, total: 24 * 1024 };

interface Waiter {
  holding: Holding;
  bytes: number;
  settle(refusal?: Refusal): void;
}

/** The memory of one request or subscription: its body, what it has loaded, and its answer. */
export class Holding {
  bytes = 0;
  isLarge = false;
  isReleased = false;
  /** Set if its owner had no room for it. It may then carry a stop, and nothing else. */
  overShare: Refusal | undefined;
  /** Set once it has asked for more than any one may have, so that it need load nothing further. */
  tooLarge: Refusal | undefined;

  constructor(
    private readonly budget: MemoryBudget,
    readonly owner: Owner,
  ) {}

  /** False if there is no room now. It throws if there never can be. */
  tryGrow(bytes: number): boolean {
    return bytes <= 0 || this.isReleased || this.budget.tryGrow(this, bytes);
  }

  /** All that it can ever hold. */
  get most(): number {
    return this.budget.mostFor(this.owner);
  }

  growIfRoom(bytes: number): boolean {
    return this.bytes + bytes <= this.most && this.tryGrow(bytes);
  }

  /** Waits for room, for `waitSeconds` at most. */
  async grow(bytes: number): Promise<void> {
    if (!this.tryGrow(bytes)) await this.budget.wait(this, bytes);
  }

  /** For memory that is already in use, and cannot be given up. */
  force(bytes: number): void {
    if (bytes > 0 && !this.isReleased) this.budget.force(this, bytes);
  }

  shrink(bytes: number): void {
    if (bytes > 0 && !this.isReleased) this.budget.shrink(this, Math.min(bytes, this.bytes));
  }

  /** For when nobody is left to be answered. */
  stopWaiting(): void {
    this.budget.refuseWaits(this);
  }

  release(): void {
    this.stopWaiting();
    this.shrink(this.bytes);
    this.isReleased = true;
  }

  /** What to say when `tryGrow` has failed. */
  noRoom(): Refusal {
    return this.budget.noRoom(this.owner);
  }
}

/** All the memory that connections make a server hold, shared among workspaces and their keys. */
export class MemoryBudget {
  /** For connections that hold no share, which the transport closes when there are too many. */
  readonly spareBytes: number;
  private readonly small: FairShares;
  private readonly noKey: FairShares;
  private readonly large: LargeHoldings<Holding>;
  private readonly waiters = new Set<Waiter>();

  constructor(private readonly limits: Limits) {
    const { queuedBytes } = limits;
    this.spareBytes = queuedBytes * PARTS.spare;
    this.small = new FairShares(queuedBytes * PARTS.small, 'queued bytes');
    // One key's share is a quarter.
    this.noKey = new FairShares(4 * queuedBytes * PARTS.noKey, 'queued bytes');
    this.large = new LargeHoldings(queuedBytes * PARTS.large);
  }

  get hasWaiters(): boolean {
    return this.waiters.size > 0;
  }

  /** Opens a holding that stays among the small ones, or is marked as over its share. */
  admit(owner: Owner, bytes: number): Holding {
    const holding = new Holding(this, owner);
    if (this.sharesOf(owner).hasRoom(owner.workspace, owner.key, bytes)) this.add(holding, bytes);
    else holding.overShare = this.noRoom(owner);
    return holding;
  }

  tryGrow(holding: Holding, bytes: number): boolean {
    const { owner } = holding;
    const total = holding.bytes + bytes;
    this.refuseIfTooLarge(holding, total);
    if (bytes <= TRIFLE.bytes && total <= TRIFLE.total) {
      this.add(holding, bytes);
      return true;
    }
    const maySmall = owner === NO_KEY || (!holding.isLarge && total <= SMALL_BYTES);
    if (!(maySmall && this.sharesOf(owner).hasRoom(owner.workspace, owner.key, bytes))) {
      if (owner === NO_KEY || this.isBehindOthers(holding) || !this.large.hasRoom(holding, bytes))
        return false;
      this.makeLarge(holding);
    }
    this.add(holding, bytes);
    return true;
  }

  wait(holding: Holding, bytes: number): Promise<void> {
    if (holding.owner === NO_KEY) return Promise.reject(this.noRoom(NO_KEY));
    return new Promise((resolve, reject) => {
      const waiter: Waiter = {
        holding,
        bytes,
        settle: (refusal) => {
          clearTimeout(deadline);
          this.waiters.delete(waiter);
          if (refusal) reject(refusal);
          else resolve();
        },
      };
      const deadline = setTimeout(() => {
        this.refuseWaits(holding);
        this.serveWaiters();
      }, this.limits.waitSeconds * 1000);
      this.waiters.add(waiter);
      this.serveWaiters();
    });
  }

  force(holding: Holding, bytes: number): void {
    if (holding.owner !== NO_KEY) this.makeLarge(holding);
    this.add(holding, bytes);
  }

  shrink(holding: Holding, bytes: number): void {
    this.add(holding, -bytes);
    if (!holding.isLarge) return;
    if (holding.bytes <= SMALL_BYTES) this.makeSmall(holding);
    this.serveWaiters();
  }

  refuseWaits(holding: Holding): void {
    if (this.waiters.size === 0) return;
    for (const waiter of this.waiters)
      if (waiter.holding === holding) waiter.settle(this.noRoom(holding.owner));
  }

  noRoom(owner: Owner): Refusal {
    const whose =
      owner === NO_KEY ? 'Requests with no key are at their' : 'This key or its workspace is at its';
    return new Refusal(
      'RATE_LIMITED',
      `${whose} share of the limit of ${this.limits.queuedBytes} queued bytes. Retry shortly.`,
    );
  }

  mostFor(owner: Owner): number {
    const { queuedBytes, answerBytes } = this.limits;
    return Math.floor(
      owner === NO_KEY ? queuedBytes * PARTS.noKey : Math.max(queuedBytes * PARTS.large, answerBytes),
    );
  }

  private refuseIfTooLarge(holding: Holding, total: number): void {
    const { most } = holding;
    if (total <= most) return;
    const { queuedBytes } = this.limits;
    const one = holding.owner === NO_KEY ? 'a request with no key' : 'one request';
    throw (holding.tooLarge ??= new Refusal(
      'TOO_LARGE',
      `This needs over ${most} bytes of memory, which is all that ${one} may have of the limit of ${queuedBytes} queued bytes. Ask for less at a time.`,
    ));
  }

  /** Or a stream of smaller requests could keep a large one waiting for ever. */
  private isBehindOthers({ isLarge, owner }: Holding): boolean {
    if (isLarge) return false;
    for (const { holding } of this.waiters) if (nameOf(holding.owner) === nameOf(owner)) return true;
    return false;
  }

  private serveWaiters(): void {
    if (this.waiters.size === 0) return;
    const blockedKeys = new Set<string>();
    const stuck = new Set<Holding>();
    for (const waiter of this.waiters) {
      const { holding, bytes } = waiter;
      try {
        this.refuseIfTooLarge(holding, holding.bytes + bytes);
      } catch {
        waiter.settle(holding.tooLarge);
        continue;
      }
      const name = nameOf(holding.owner);
      if ((holding.isLarge || !blockedKeys.has(name)) && this.large.hasRoom(holding, bytes)) {
        this.makeLarge(holding);
        this.add(holding, bytes);
        waiter.settle();
      } else {
        blockedKeys.add(name);
        if (holding.isLarge) stuck.add(holding);
      }
    }
    // If each waits for what the others hold, the newest gives way.
    const newest = stuck.size > 0 && stuck.size === this.large.all.size && [...this.large.all].at(-1);
    if (newest) this.refuseWaits(newest);
  }

  private makeLarge(holding: Holding): void {
    if (holding.isLarge) return;
    this.small.add(holding.owner.workspace, holding.owner.key, -holding.bytes);
    holding.isLarge = true;
    this.large.enter(holding);
  }

  private makeSmall(holding: Holding): void {
    this.large.leave(holding);
    holding.isLarge = false;
    this.small.add(holding.owner.workspace, holding.owner.key, holding.bytes);
  }

  private add(holding: Holding, bytes: number): void {
    const { owner } = holding;
    holding.bytes += bytes;
    if (holding.isLarge) this.large.add(holding, bytes);
    else this.sharesOf(owner).add(owner.workspace, owner.key, bytes);
  }

  private sharesOf(owner: Owner): FairShares {
    return owner === NO_KEY ? this.noKey : this.small;
  }
}

function nameOf({ workspace, key }: Owner): string {
  return `${workspace}/${key}`;
}
