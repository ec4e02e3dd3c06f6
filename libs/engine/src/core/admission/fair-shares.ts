import { Refusal } from '@docket/events';

/** A request is small if what is free holds this many of it. */
const SMALL_PARTS = 256;

interface WorkspaceShare {
  total: number;
  byKey: Map<string, number>;
}

/**
 * Something of which a server has only so much. A workspace may hold half of what the others leave, and a key
 * half of what the others leave of that. So however many are greedy, there is room for one more.
 */
export class FairShares {
  private total = 0;
  private readonly workspaces = new Map<string, WorkspaceShare>();

  /** `what` completes "the limit of 100", as "queued commands" does. */
  constructor(
    private readonly limit: number,
    private readonly what: string,
  ) {}

  /** Gives a function that hands the amount back. Calling that again does nothing. */
  take(workspace: string, key: string, amount: number): () => void {
    const full = this.whoIsFull(this.shareOf(workspace), key, amount);
    if (full)
      throw new Refusal('RATE_LIMITED', `${full} the limit of ${this.limit} ${this.what}. Retry shortly.`);
    this.add(workspace, key, amount);
    let isHeld = true;
    return () => {
      if (!isHeld) return;
      isHeld = false;
      this.add(workspace, key, -amount);
    };
  }

  hasRoom(workspace: string, key: string, amount: number): boolean {
    return this.whoIsFull(this.shareOf(workspace), key, amount) === undefined;
  }

  /** Whether or not there is room. A negative amount is handed back. */
  add(workspace: string, key: string, amount: number): void {
    const share = this.shareOf(workspace);
    const own = (share.byKey.get(key) ?? 0) + amount;
    if (own > 0) share.byKey.set(key, own);
    else share.byKey.delete(key);
    share.total += amount;
    this.total += amount;
  }

  private whoIsFull(share: WorkspaceShare, key: string, amount: number): string | undefined {
    const own = share.byKey.get(key) ?? 0;
    // What is alone always fits, or something large could never be sent.
    if (this.total === 0) return undefined;
    if (this.total + amount > this.limit) return 'The server is at';
    if (share.total === 0) return undefined;
    const ofWorkspace = (this.limit - (this.total - share.total)) / 2;
    // A key's first small request passes, even beside a colleague's that is larger than the workspace's share.
    if (own === 0 && amount <= (this.limit - this.total) / SMALL_PARTS) return undefined;
    if (own + amount <= (ofWorkspace - (share.total - own)) / 2) return undefined;
    return `${own > 0 ? 'This key' : 'This workspace'} is at its share of`;
  }

  private shareOf(workspace: string): WorkspaceShare {
    let share = this.workspaces.get(workspace);
    if (!share) this.workspaces.set(workspace, (share = { total: 0, byKey: new Map() }));
    return share;
  }
}
